// The caller in headless Chromium, on a page of the shop's origin.

import assert from "node:assert/strict";
import { basename, join } from "node:path";
import { test } from "node:test";

import { open } from "../documents/browser.js";
import { startShop } from "../mcp/servers.js";

test("a wasm caller gets a value, a domain error and a stream from the shop", async (t) => {
  const { origin } = await startShop(t);
  const { page } = await open(t, "about:blank", { api: origin });
  await page.route("**/wasm/", (route) => route.fulfill({ contentType: "text/html", body: "" }));
  await page.route("**/wasm/caller*", (route) =>
    route.fulfill({ path: join(import.meta.dirname, "page", basename(route.request().url())) }),
  );
  await page.goto(`${origin}/wasm/`);

  const call = (name, ...args) =>
    page.evaluate(
      async ([name, args]) => {
        const caller = await import("/wasm/caller.js");
        await caller.default();
        const result = await caller[name](...args);
        return typeof result === "string" ? result : [...result];
      },
      [name, [`${origin}/v1`, ...args]],
    );

  assert.equal(await call("sign_up", "bob@example.com"), "welcome, bob@example.com");
  assert.equal(await call("sign_up", "bob@example.com"), "409: bob@example.com is taken");
  assert.equal(await call("sign_up", "bob"), "VALIDATION_ERROR");

  const aborted = page.waitForEvent("requestfailed");
  assert.deepEqual((await call("watch_stock", 5)).sort(), [1, 2, 3, 4, 5]);
  assert.equal((await aborted).url(), `${origin}/v1/watchStock`, "dropping a stream ends it");

  await page.context().setOffline(true);
  assert.equal(await call("sign_up", "eve@example.com"), "NETWORK_ERROR");
});
