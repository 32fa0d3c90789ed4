// The client in Chromium, on the server's own origin and on two others.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import type { JSHandle, Page } from "playwright-core";
import type * as Office from "./generated/office.js";
import { openBrowser } from "./support/browser.js";
import { serve } from "./support/fake.js";
import { startGallery } from "./support/server.js";
import { HERE, bundle } from "./support/tool.js";

const CLIENT = bundle(join(HERE, "generated/office.ts"), "ApiClient");

/** Opens a page, and makes a client in it that sends cookies. */
async function clientAt(
  page: Page,
  url: string,
  baseUrl: string,
): Promise<JSHandle<Office.ApiClient>> {
  await page.goto(url);
  const module = `data:text/javascript,${encodeURIComponent(CLIENT)}`;
  const config = JSON.stringify({ baseUrl, fetchOptions: { credentials: "include" } });
  return page.evaluateHandle(
    `import(${JSON.stringify(module)}).then((m) => new m.ApiClient(${config}))`,
  );
}

test("in a browser", async (context) => {
  const site = (): Promise<string> =>
    serve(context, (_request, response) => {
      response.writeHead(200, { "content-type": "text/html" }).end("<title>Site</title>");
    });
  const [trusted, stranger] = [await site(), await site()];
  const gallery = await startGallery({ TRUSTED_ORIGIN: trusted });
  context.after(gallery.stop);
  const baseUrl = `${gallery.origin}/office`;
  const page = await openBrowser(context);
  const api = await clientAt(page, `${baseUrl}/callspec.json`, baseUrl);
  const ann = { ok: true, value: { name: "ann", scheme: "cookie" } };

  await context.test("signing in sets a cookie that scripts cannot read", async () => {
    assert.equal(await api.evaluate(async (api) => (await api.whoAmI()).ok), false);
    await api.evaluate((api) => api.signIn({ name: "ann", password: "secret" }));
    assert.deepEqual(await api.evaluate((api) => api.whoAmI()), ann);
    assert.equal(await page.evaluate(() => document.cookie), "");
  });

  await context.test("the events of a stream come before its end", async () => {
    const seen = await api.evaluate(async (api) => {
      const numbers = [];
      for await (const step of api.ticks({ milliseconds: 5 })) {
        if (step.done || numbers.push(step.event.number) === 3) break;
      }
      let last;
      for await (last of api.count({ to: 2 }));
      return [numbers, last];
    });
    assert.deepEqual(seen, [[1, 2, 3], { done: true, ok: true, value: { sent: 2 } }]);
  });

  await context.test("the files of an input are uploaded", async () => {
    await page.setContent('<input id="scan" type="file"><input id="pages" type="file" multiple>');
    const file = { name: "Счёт.txt", mimeType: "text/plain", buffer: Buffer.from("paid") };
    await page.setInputFiles("#scan", file);
    const result = await api.evaluate((api) => {
      const [scan, pages] = Array.from(document.querySelectorAll("input"), ({ files }) => files);
      return api.attach({ title: "Bill" }, { scan: scan?.[0] ?? new Blob(), pages });
    });
    const scan = { name: "Счёт.txt", contentType: "text/plain", size: 4, start: "paid" };
    assert.deepEqual(result, { ok: true, value: { title: "Bill", scan, cover: null, pages: [] } });
  });

  await context.test("a plain form uploads, with a file input left unchosen", async () => {
    const other = await page.context().newPage();
    await other.goto(`${baseUrl}/callspec.json`);
    await other.setContent(uploadForm(baseUrl));
    await other.setInputFiles("[name=scan]", {
      name: 'a "b".txt',
      mimeType: "text/plain",
      buffer: Buffer.from(""),
    });
    const [reply] = await Promise.all([
      other.waitForResponse(`${baseUrl}/attach`),
      other.click("button"),
    ]);
    const { scan, cover } = (await reply.json()) as Office.Attachment;
    assert.deepEqual([scan.name, scan.size, cover], ['a "b".txt', 0, null]);
  });

  await context.test("a link downloads a file under its name", async () => {
    const query = new URLSearchParams({ name: "März 1.csv", text: "a,b" });
    await page.setContent(`<a href="${baseUrl}/exports?${query.toString()}">Export</a>`);
    const [download] = await Promise.all([page.waitForEvent("download"), page.click("a")]);
    assert.equal(download.suggestedFilename(), "März 1.csv");
    assert.equal(readFileSync(await download.path(), "utf8"), "a,b");
  });

  // Another port is the same site, so the browser does send the cookie, and the server must refuse.
  await context.test("a fetch and a form from another origin are refused", async () => {
    const foreign = await clientAt(page, stranger, baseUrl);
    const called = await foreign.evaluate((api) => api.createProject({ name: "Planted" }));
    assert.equal(!called.ok && called.code, "NETWORK_ERROR");

    const url = `${baseUrl}/attach`;
    const unasked = (url: string): Promise<unknown> => {
      const body = new FormData();
      body.append("scan", new Blob(["x"]));
      return fetch(url, { method: "POST", mode: "no-cors", credentials: "include", body }).catch(
        String,
      );
    };
    const session = await page.context().newCDPSession(page);
    await session.send("Network.enable");
    // The page is not shown such a reply, so its status is read from the browser's network log.
    const status = new Promise((resolve) => {
      session.on("Network.responseReceivedExtraInfo", ({ statusCode }) => {
        resolve(statusCode);
      });
    });
    await page.evaluate(unasked, url);
    assert.equal(await status, 403);

    await page.setContent(uploadForm(baseUrl));
    const [reply] = await Promise.all([page.waitForResponse(url), page.click("button")]);
    assert.match((await reply.request().allHeaders())["cookie"] ?? "", /session=ann/);
    assert.equal(reply.status(), 403);
    assert.match(await reply.text(), /FORBIDDEN.*trust_origin/);
  });

  await context.test("a trusted origin calls, downloads and signs out", async () => {
    const api = await clientAt(page, trusted, baseUrl);
    assert.deepEqual(await api.evaluate((api) => api.whoAmI()), ann);
    assert.deepEqual(await api.evaluate((api) => api.listProjects()), { ok: true, value: [] });
    const name = await api.evaluate(async (api) => {
      const result = await api.export({ name: "März.csv", text: "" });
      return result.ok && result.value.name;
    });
    assert.equal(name, "März.csv");
    await api.evaluate((api) => api.signOut());
    const after = await api.evaluate((api) => api.whoAmI());
    assert.deepEqual(after, { ok: false, status: 401, code: "UNAUTHORIZED" });
  });
});

function uploadForm(baseUrl: string): string {
  return `<form method="post" enctype="multipart/form-data" action="${baseUrl}/attach">
    <input type="file" name="scan"><input type="file" name="cover"><button>Send</button></form>`;
}
