// Generated requests, good and bad, against the live shop.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";

import { startShop, temporaryFolder } from "../mcp/servers.js";
import { run } from "./tools.js";

const config = join(import.meta.dirname, "schemathesis.toml");

test("the shop does what its OpenAPI says", async (t) => {
  const { origin, token } = await startShop(t);
  // The routes that take an order's id need one to find.
  const order = await fetch(`${origin}/v1/placeOrder`, {
    method: "POST",
    headers: { authorization: `Bearer ${token}`, "content-type": "application/json" },
    body: JSON.stringify({ items: [{ productId: 1, quantity: 1 }] }),
  });
  assert.equal(order.status, 200);

  const schemathesis = (...args) =>
    run(
      temporaryFolder(t),
      "schemathesis",
      ...["--config-file", config, "--no-color", "run", `${origin}/v1/openapi.json`],
      ...["--checks", "all", "--header", `Authorization: Bearer ${token}`, ...args],
    );
  // Signing out comes last, since every call after it would be a 401.
  assert.match(await schemathesis("--exclude-operation-id", "signOut"), /Tested: 10\b/);
  assert.match(await schemathesis("--include-operation-id", "signOut"), /Tested: 1\b/);
});
