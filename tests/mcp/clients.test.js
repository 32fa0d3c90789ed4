// The official clients against the shop and the gallery. Once they have listed the tools, they
// check each result against its tool's output schema.

import assert from "node:assert/strict";
import { DatabaseSync } from "node:sqlite";
import { describe, test } from "node:test";

import * as v2 from "@modelcontextprotocol/client";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

import { startGallery, startShop } from "./servers.js";

const v1 = { Client, StreamableHTTPClientTransport };
const clients = [
  { name: "SDK 1.x", sdk: v1, version: "2025-11-25" },
  { name: "client 2.x with a handshake", sdk: v2, version: "2025-11-25", mode: "legacy" },
  { name: "client 2.x without one", sdk: v2, version: "2026-07-28", mode: "auto" },
];

function failure(result) {
  assert.equal(result.isError, true);
  return JSON.parse(result.content[0].text);
}

for (const { name, sdk, version, mode } of clients) {
  async function connect(t, url, token) {
    const headers = token ? { authorization: `Bearer ${token}` } : {};
    const transport = new sdk.StreamableHTTPClientTransport(new URL(url), {
      requestInit: { headers },
    });
    const client = new sdk.Client({ name: "test", version: "1" }, { versionNegotiation: { mode } });
    await client.connect(transport);
    t.after(() => client.close());
    assert.equal(transport.protocolVersion, version);
    const { tools } = await client.listTools();
    return { client, tools, call: (name, args) => client.callTool({ name, arguments: args }) };
  }

  async function connectToShop(t) {
    const shop = await startShop(t);
    return { shop, ...(await connect(t, `${shop.origin}/v1/mcp`, shop.token)) };
  }

  describe(name, () => {
    test("lists the shop's tools", async (t) => {
      const { client, tools } = await connectToShop(t);
      assert.deepEqual(
        tools.map((tool) => tool.name),
        ["cancelOrder", "getOrder", "getProduct", "listOrders", "listProducts", "placeOrder"],
      );
      assert.match(tools[5].description, /OUT_OF_STOCK \(data: available, productId\)/);
      assert.deepEqual(tools[4].annotations, { readOnlyHint: true });
      assert.match(client.getInstructions(), /Prices are in cents/);
    });

    test("places an order, and finds it", async (t) => {
      const { call } = await connectToShop(t);
      const items = [{ productId: 3, quantity: 2 }];
      const order = { id: 1, status: "placed", items, totalCents: 1800 };
      assert.deepEqual((await call("placeOrder", { items })).structuredContent, order);
      assert.deepEqual((await call("listOrders")).structuredContent, { result: [order] });
    });

    test("gets a domain error with its data", async (t) => {
      const { call } = await connectToShop(t);
      const result = await call("placeOrder", { items: [{ productId: 5, quantity: 2 }] });
      const data = { productId: 5, available: 1 };
      assert.deepEqual(failure(result), { error: "OUT_OF_STOCK", data });
    });

    test("is told of each bad field", async (t) => {
      const { call } = await connectToShop(t);
      assert.deepEqual(failure(await call("placeOrder", { items: [{ quantity: 0 }] })), {
        error: "VALIDATION_ERROR",
        errors: { "items.0.productId": "is required", "items.0.quantity": "must be at least 1" },
      });
    });

    test("without a good token, can browse but not order", async (t) => {
      const shop = await startShop(t);
      for (const token of [undefined, "made-up"]) {
        const { call } = await connect(t, `${shop.origin}/v1/mcp`, token);
        assert.equal((await call("getProduct", { id: 1 })).structuredContent.name, "Kettle");
        await assert.rejects(call("listOrders"), (error) => (error.status ?? error.code) === 401);
      }
    });

    test("sees only the trace id of an internal fault", async (t) => {
      const { shop, call } = await connectToShop(t);
      const db = new DatabaseSync(shop.db);
      db.exec("ALTER TABLE products RENAME TO lost");
      db.close();
      const envelope = failure(await call("listProducts", {}));
      const { traceId } = envelope.data;
      assert.deepEqual(envelope, { error: "INTERNAL_ERROR", data: { traceId } });
      assert.match(traceId, /^[0-9a-f]+$/);
    });

    test("takes a nested input, a list as output, and no input", async (t) => {
      const { call } = await connect(t, `${(await startGallery(t)).origin}/tools/mcp`);
      const labels = await call("labels", { boxes: [{ label: "a" }, { label: "b" }] });
      assert.deepEqual(labels.structuredContent, { result: ["a", "b"] });
      assert.deepEqual((await call("test_simple_text")).structuredContent, { result: "some text" });
    });

    test("keeps a result whose rules JavaScript would read in its own way", async (t) => {
      const { call } = await connect(t, `${(await startGallery(t)).origin}/tools/mcp`);
      const offer = { phone: "555-0199", link: "https://example.com/", price: 19.99 };
      const link = "https://example.com/?filter[size]=m";
      assert.deepEqual((await call("offer", offer)).structuredContent, { ...offer, link });
    });

    test("is given only patterns that JavaScript can compile", async (t) => {
      const { tools } = await connect(t, `${(await startGallery(t)).origin}/tools/mcp`);
      const { phone } = tools.find((tool) => tool.name === "offer").inputSchema.properties;
      assert.match("555-0199", new RegExp(phone.pattern, "u"));
    });

    test("calls a tool that has an argument for a header", async (t) => {
      const { call } = await connect(t, `${(await startGallery(t)).origin}/tools/mcp`);
      const { structuredContent } = await call("region", { region: "Köln" });
      assert.deepEqual(structuredContent, { result: "Köln" });
    });

    test("hears of a stream's events as progress, and then of its end", async (t) => {
      const { client } = await connect(t, `${(await startGallery(t)).origin}/office/mcp`, "ann");
      const heard = [];
      const options = { onprogress: ({ progress, message }) => heard.push([progress, message]) };
      // The 1.x SDK takes a schema before the options.
      const rest = sdk === v1 ? [undefined, options] : [options];
      const count = (input) => client.callTool({ name: "count", arguments: input }, ...rest);

      assert.deepEqual((await count({ to: 2 })).structuredContent, { sent: 2 });
      const data = { spent: 1 };
      assert.deepEqual(failure(await count({ to: 2, credit: 1 })), { error: "NO_CREDIT", data });
      const [first, second] = [1, 2].map((number) => [number, JSON.stringify({ number })]);
      assert.deepEqual(heard, [first, second, first]);
    });

    test("takes every schema of the gallery", async (t) => {
      const warn = t.mock.method(console, "warn", () => {});
      const { call } = await connect(t, `${(await startGallery(t)).origin}/v1/mcp`);
      const point = { x: 1, y: -1 };
      const plain = {
        thread: { text: "a", replies: [{ text: "b", replies: [] }] },
        loose: { anything: [null], object: {} },
        wrappers: {
          nick: "a",
          pair: [1, "b"],
          tuple: [true, point],
          fixed: [1, 2],
          maybe: null,
          boxed: point,
        },
      };
      for (const [tool, input] of Object.entries(plain)) {
        assert.deepEqual((await call(tool, input)).structuredContent, input);
      }
      const wrapped = {
        expression: { op: "Negate", operand: { op: "Number", value: 1 } },
        flattened: { id: 1, ...point, method: "Cash" },
        untagged: 7,
        points: [point],
      };
      for (const [tool, input] of Object.entries(wrapped)) {
        assert.deepEqual((await call(tool, { input })).structuredContent, { result: input });
      }
      // `ip` is schemars' own format, and tells an agent more than `string` would.
      const warnings = warn.mock.calls.map((call) => call.arguments[0]);
      assert.deepEqual(
        warnings.filter((warning) => !warning.includes('format "ip"')),
        [],
      );
    });
  });
}
