// Generated requests, good and bad, against live servers.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";

import { startGallery, startShop, temporaryFolder } from "../mcp/servers.js";
import { run } from "./tools.js";

const config = join(import.meta.dirname, "schemathesis.toml");

function schemathesis(t, base, token, ...args) {
  return run(
    temporaryFolder(t),
    "schemathesis",
    ...["--config-file", config, "--no-color", "run", `${base}/openapi.json`],
    ...["--header", `Authorization: Bearer ${token}`, ...args],
  );
}

test("an API that uses every part of a call does what its OpenAPI says", async (t) => {
  const { origin } = await startGallery(t);
  const report = await schemathesis(t, `${origin}/office`, "ann", "--exclude-tag", "unruly");
  assert.match(report, /Tested: 14\b/);
});

test("the shop does what its OpenAPI says", async (t) => {
  const { origin, token } = await startShop(t);
  // The routes that take an order's id need one to find.
  const order = await fetch(`${origin}/v1/placeOrder`, {
    method: "POST",
    headers: { authorization: `Bearer ${token}`, "content-type": "application/json" },
    body: JSON.stringify({ items: [{ productId: 1, quantity: 1 }] }),
  });
  assert.equal(order.status, 200);

  const check = (...args) => schemathesis(t, `${origin}/v1`, token, ...args);
  // Signing out comes last, since every call after it would be a 401.
  // The stream of stock never ends.
  const others = await check("--exclude-operation-id-regex", "^(signOut|watchStock)$");
  assert.match(others, /Tested: 13\b/);
  assert.match(await check("--include-operation-id", "signOut"), /Tested: 1\b/);
});
