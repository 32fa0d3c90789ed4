// Calls from the explorer, with every part that a call can have.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { basename, extname, join } from "node:path";
import { test } from "node:test";

import { program, startGallery, temporaryFolder } from "../mcp/servers.js";
import { listen, open, send, showRoute } from "./browser.js";
import { run } from "./tools.js";

async function openOffice(t, token) {
  const { page, faults } = await open(t, `${(await startGallery(t)).origin}/office/docs/`);
  if (token) await page.getByRole("textbox", { name: "Bearer Token" }).fill(token);
  const call = async (tag, name, fill) => send(page, await showRoute(page, tag, name), fill);
  return { page, faults, call };
}

test("it sends a token, which it does not store", async (t) => {
  const { page, faults, call } = await openOffice(t, "bob");
  const response = await call("accounts", "Say who calls");
  assert.deepEqual(await response.json(), { name: "bob", scheme: "bearer" });
  const stored = JSON.stringify(await page.context().storageState({ indexedDB: true }));
  assert.ok(!stored.includes("bob"));
  assert.deepEqual(faults, []);
});

test("it sends a key, and the cookie that signing in has set", async (t) => {
  const { page, faults, call } = await openOffice(t);
  await page.request.post(new URL("../signIn", page.url()).href, {
    data: { name: "ann", password: "secret" },
  });
  const byCookie = await call("accounts", "Say who calls");
  assert.deepEqual(await byCookie.json(), { name: "ann", scheme: "cookie" });

  const byKey = await call("accounts", "Say who calls", async (dialog) => {
    await dialog.getByRole("button", { name: /^Selected Auth Type/ }).click();
    await page.getByRole("option", { name: "xApiKeyHeader" }).click();
    await dialog.getByRole("button", { name: "Multiple Auth Types Selected" }).click();
    await dialog.getByRole("button", { name: "xApiKeyHeader" }).click();
    await dialog.getByRole("textbox", { name: "Value" }).fill("bob");
  });
  assert.deepEqual(await byKey.json(), { name: "bob", scheme: "header" });
  assert.deepEqual(faults, []);
});

test("its prefilled headers, paths, queries and bodies are accepted", async (t) => {
  const { faults, call } = await openOffice(t, "ann");
  const project = { id: 1, name: "text" };
  for (const [tag, name, output] of [
    ["accounts", "Repeat the tenant's headers", { "x-tenant": 1 }],
    ["projects", "Create a project", project],
    ["projects", "Rename a project", project],
    ["projects", "Find projects", [project]],
  ]) {
    assert.deepEqual(await (await call(tag, name)).json(), output);
  }
  assert.deepEqual(faults, []);
});

test("it shows the events of a stream that has not ended", async (t) => {
  const { page, faults, call } = await openOffice(t, "ann");
  await call("streams", "Count for ever");
  await page.getByRole("dialog").getByText('data: {"number":2}').waitFor();
  assert.deepEqual(faults, []);
});

test("it uploads the chosen file with its input, and downloads one", async (t) => {
  const { page, call } = await openOffice(t, "ann");
  const unchosen = await call("files", "Attach files to a note");
  assert.deepEqual((await unchosen.json()).errors, { scan: "is required" });

  const chosen = await call("files", "Attach files to a note", async (dialog) => {
    const row = (name) => dialog.getByRole("row", { name: `Include ${name} in request` });
    await row("input.title").getByRole("combobox", { name: "Value" }).fill("Receipt");
    const chooser = page.waitForEvent("filechooser");
    await row("scan").getByRole("button", { name: "Select File" }).click();
    const file = { name: "scan.txt", mimeType: "text/plain", buffer: Buffer.from("paid") };
    await (await chooser).setFiles(file);
    await dialog.getByTitle("scan.txt").waitFor();
  });
  const { title, scan, pages } = await chosen.json();
  assert.deepEqual([title, scan.name, scan.start, pages], ["Receipt", "scan.txt", "paid", []]);

  await call("files", "Get a text back as a file");
  const download = page.waitForEvent("download");
  await page.getByRole("link", { name: "Download Response Body" }).click();
  assert.equal(await readFile(await (await download).path(), "utf8"), "text");
});

const MEDIA_TYPES = { ".css": "text/css", ".html": "text/html", ".js": "text/javascript" };

test("exported, and served from another origin, it makes a call", async (t) => {
  const folder = temporaryFolder(t);
  const host = createServer(async (request, response) => {
    const name = request.url.endsWith("/") ? "index.html" : basename(request.url);
    response.setHeader("content-type", MEDIA_TYPES[extname(name)] ?? "application/json");
    response.end(await readFile(join(folder, name)));
  });
  const site = await listen(t, host);
  const { origin: api } = await startGallery(t, { TRUSTED_ORIGIN: site });
  await run(folder, program("gallery"), "export", `${api}/office`, ".");

  const { page, faults } = await open(t, `${site}/reference/`, { api });
  await page.getByText(`callspec ${site}/reference/callspec.json --output api.ts`).waitFor();
  await page.getByText(`${api}/office/mcp`, { exact: true }).waitFor();
  await page.getByRole("textbox", { name: "Bearer Token" }).fill("ann");
  await send(page, await showRoute(page, "projects", "Create a project"));
  await page.getByRole("dialog").getByRole("link", { name: "201 Created" }).waitFor();
  assert.deepEqual(faults, []);
});
