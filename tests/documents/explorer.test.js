// The explorer in headless Chromium. `SCREENSHOT=$PWD/docs/explorer.png` renews its picture.

import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { createServer, request } from "node:http";
import { delimiter, join } from "node:path";
import { after, before, test } from "node:test";

import { chromium } from "playwright-core";

import { startGallery, startShop } from "../mcp/servers.js";

let browser;

before(async () => {
  const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
  const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
  assert.ok(executablePath, "install `chromium`, or set CHROMIUM to its path");
  browser = await chromium.launch({ executablePath });
});

after(() => browser?.close());

/** `faults` gathers errors, refusals by the page's policy, and requests to other origins. */
async function open(t, url) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 1060 } });
  t.after(() => page.close());
  const faults = [];
  await page.route(
    (asked) => asked.origin !== new URL(url).origin,
    (route) => {
      faults.push(route.request().url());
      return route.abort();
    },
  );
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  await page.goto(url);
  return { page, faults };
}

/** Sends the example from the client's dialog, and gives the response. */
async function send(page, route) {
  await route.getByRole("button", { name: "Test Request" }).click();
  const response = page.waitForResponse((response) => response.request().method() === "POST");
  await page.getByRole("button", { name: /^Send post request/ }).click();
  return response;
}

test("it shows a domain error with its data", async (t) => {
  const { origin } = await startShop(t);
  const { page, faults } = await open(t, `${origin}/v1/docs`);
  await page.getByRole("button", { name: "Open Group - orders" }).click();
  await page.getByRole("complementary").getByRole("link", { name: "Place an order" }).click();

  const route = page.getByRole("region", { name: "Place an order" });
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

test("it makes a call with a token, which it does not store", async (t) => {
  const { origin, token } = await startShop(t);
  const { page, faults } = await open(t, `${origin}/v1/docs/`);
  await page.getByRole("textbox", { name: "Bearer Token" }).fill(token);
  const response = await send(page, page.getByRole("region", { name: "Fetch your profile" }));

  assert.equal(response.status(), 200);
  await page.getByRole("dialog").getByText("ada@example.com").waitFor();
  const stored = JSON.stringify(await page.context().storageState({ indexedDB: true }));
  assert.ok(!stored.includes(token));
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
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  t.after(() => proxy.close().closeAllConnections());
  return `http://127.0.0.1:${proxy.address().port}/gateway`;
}

test("nested and behind a proxy, it calls the right path, with no token if none is set", async (t) => {
  const gateway = await startProxy(t, (await startGallery(t)).origin);
  const { page, faults } = await open(t, `${gateway}/tenants/a/v1/docs`);
  const response = await send(page, page.getByRole("region", { name: "Echo <b>a note</b>" }));

  assert.equal(response.url(), `${gateway}/tenants/a/v1/echo`);
  assert.deepEqual(await response.json(), { description: "<as sent>" });
  assert.deepEqual(faults, []);
});

test("markup stays text, and the logo and the accent are used", async (t) => {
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

  assert.equal(await page.locator("#masthead img").evaluate((logo) => logo.naturalWidth), 9);
  const link = page.getByRole("link", { name: "openapi.json" });
  const colour = await link.evaluate((element) => globalThis.getComputedStyle(element).color);
  assert.equal(colour, "rgb(180, 83, 9)");
  assert.deepEqual(faults, []);
});
