// The explorer in headless Chromium. `SCREENSHOT=$PWD/docs/explorer.png` renews its picture.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createServer, request } from "node:http";
import { test } from "node:test";

import { startGallery, startShop } from "../mcp/servers.js";
import { listen, open, send, showRoute } from "./browser.js";

test("it opens with how to get a client, connect an agent and download the contract", async (t) => {
  const { origin } = await startGallery(t);
  const { page, faults } = await open(t, `${origin}/office/docs`);
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  const guide = page.getByRole("region", { name: "Use this API" });
  async function copy(name) {
    await guide.getByRole("button", { name: `Copy: ${name}` }).click();
    return page.evaluate(() => navigator.clipboard.readText());
  }

  for (const [name, file] of Object.entries({ TypeScript: "ts", Python: "py", Rust: "rs" })) {
    assert.equal(await copy(name), `callspec ${origin}/office --output api.${file}`);
  }
  assert.equal(await copy("Address"), `${origin}/office/mcp`);
  assert.equal(JSON.parse(await copy("Settings")).mcpServers.office.url, `${origin}/office/mcp`);
  assert.equal(await page.evaluate(() => globalThis.scrollY), 0);

  const download = page.waitForEvent("download");
  await guide.getByRole("link", { name: "callspec.json" }).click();
  assert.equal(JSON.parse(readFileSync(await (await download).path())).info.title, "Office");
  assert.equal(new URL(page.url()).pathname, "/office/docs");
  assert.deepEqual(faults, []);
});

test("a prefix stays one word of a command, and without tools there is no MCP", async (t) => {
  const { origin } = await startGallery(t);
  const { page } = await open(t, `${origin}/tenants/a;b'$(c)/v1/docs`);
  await page.getByText(`callspec '${origin}/tenants/a;b'\\''$(c)/v1' --output api.ts`).waitFor();
  assert.equal(await page.getByText("From an agent").count(), 0);
});

test("it marks tools, streams and deprecated routes", async (t) => {
  const { page } = await open(t, `${(await startGallery(t)).origin}/office/docs`);
  const greet = await showRoute(page, "accounts", "Greet the caller");
  await greet.getByText("deprecated", { exact: true }).waitFor();
  assert.equal(await greet.getByText("MCP tool").count(), 0);
  const count = await showRoute(page, "streams", "Count from 1");
  for (const mark of ["MCP tool", "Stream"]) await count.getByText(mark, { exact: true }).waitFor();
});

test("at 320 px nothing is wider than the page, and no code is cut off", async (t) => {
  const { origin } = await startGallery(t);
  const viewport = { width: 320, height: 640 };
  const { page } = await open(t, `${origin}/tenants/a/v1/docs`, { viewport });
  const route = page.getByRole("region", { name: "Echo <b>a note</b>" });
  // Scalar draws a route when it comes into view.
  await page.getByRole("heading", { name: "Builtin errors" }).waitFor();
  const codes = route.getByRole("button", { name: /^400 BLANK/ }).locator("code");
  for (let turn = 0; turn < 200 && (await codes.count()) === 0; turn++) {
    await page.mouse.wheel(0, 400);
    await page.waitForTimeout(100);
  }
  assert.deepEqual(await codes.allTextContents(), ["BLANK", "FAR_TOO_LONG_TO_FIT_ON_THE_LINE_OF_A_PHONE"]);
  for (const code of await codes.all()) {
    await code.evaluate((element) => element.scrollIntoView({ block: "center", behavior: "instant" }));
    const isWhole = await code.evaluate((element) =>
      [...element.getClientRects()].every(({ right, bottom }) =>
        element.contains(element.ownerDocument.elementFromPoint(right - 4, bottom - 4)),
      ),
    );
    assert.ok(isWhole, await code.textContent());
  }
  assert.equal(await page.locator("html").evaluate((html) => html.scrollWidth), 320);
});

test("it shows a route's own error with its data, apart from the builtins", async (t) => {
  const { origin } = await startShop(t);
  const { page, faults } = await open(t, `${origin}/v1/docs`);
  const route = await showRoute(page, "orders", "Place an order");
  assert.equal(await route.getByText("TOO_MANY_REQUESTS").count(), 0);
  await route.getByRole("tab", { name: "409" }).click();
  await route.getByRole("code").getByText('"available"').waitFor();
  await route.getByRole("button", { name: /^409 OUT_OF_STOCK/ }).click();
  await route.getByRole("button", { name: "data", exact: true }).click();
  await route.getByText("How many can still be had.").waitFor();
  if (process.env.SCREENSHOT) {
    await route.evaluate((element) => element.scrollIntoView({ behavior: "instant" }));
    await page.screenshot({ path: process.env.SCREENSHOT, animations: "disabled" });
  }
  assert.deepEqual(faults, []);
});

/** A proxy that takes `/gateway` off each path. */
async function startProxy(t, target) {
  const proxy = createServer((incoming, outgoing) => {
    const { url, method, headers } = incoming;
    const forwarded = request(target + url.slice("/gateway".length), { method, headers }, (reply) =>
      reply.pipe(outgoing.writeHead(reply.statusCode, reply.headers)),
    );
    incoming.pipe(forwarded);
  });
  return `${await listen(t, proxy)}/gateway`;
}

test("nested and behind a proxy, it calls the right path, with no token if none is set", async (t) => {
  const gateway = await startProxy(t, (await startGallery(t)).origin);
  const { page, faults } = await open(t, `${gateway}/tenants/a/v1/docs`);
  const response = await send(page, page.getByRole("region", { name: "Echo <b>a note</b>" }));

  assert.equal(response.url(), `${gateway}/tenants/a/v1/echo`);
  assert.deepEqual(await response.json(), { description: "<as sent>" });
  assert.deepEqual(faults, []);
});

test("markup stays text, and the branding is used", async (t) => {
  const { origin } = await startGallery(t);
  const { page, faults } = await open(t, `${origin}/tenants/a/v1/docs/`);
  const title = '</title><script>ran = 1</script> "R&amp;D"';
  for (const text of [
    title,
    "An <u>introduction</u>.",
    "<i>notes</i>",
    "Echo <b>a note</b>",
    "A comment can hold */, Option<Note>, Markdown and <script>ran = 2</script>.",
    "if a <b {}",
    'a lone ` and <img src="https://example.invalid/x" onerror="ran = 3">.',
    "One of a Vec<Note>.",
    "It was <em>empty</em>.",
  ]) {
    await page.getByRole("main").getByText(text).first().waitFor();
  }
  assert.equal(await page.title(), title);
  assert.equal(await page.evaluate(() => globalThis.ran), undefined);

  const style = await page.getByRole("link", { name: "<b>Status</b>" }).evaluate((link) => {
    const { color, fontStyle } = globalThis.getComputedStyle(link);
    return [color, fontStyle];
  });
  assert.deepEqual(style, ["rgb(180, 83, 9)", "italic"]);
  const logoWidth = () => page.locator("#masthead img:visible").evaluate((it) => it.naturalWidth);
  assert.equal(await logoWidth(), 9);
  await page.getByRole("button", { name: "Set dark mode" }).click();
  assert.equal(await logoWidth(), 7);
  assert.deepEqual(faults, []);
});
