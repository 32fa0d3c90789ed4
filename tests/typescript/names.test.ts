// Names and text that mean something to JavaScript.

import assert from "node:assert/strict";
import { test } from "node:test";
import { ApiClient, schemas } from "./generated/awkward.js";
import type * as api from "./generated/awkward.js";
import { codeOf, replying } from "./support/fake.js";

test("every route can be called, under its own name on the wire", async () => {
  const value = { id: "1" } satisfies api.Record & api.Promise & api.Response & api.Shape;
  const fake = replying(JSON.stringify(value));
  const client = new ApiClient(fake);
  const methods = ["delete", "new", "then_", "constructor_", "toString_", "getUser_"] as const;
  for (const method of methods) assert.deepEqual(await client[method](), { ok: true, value });
  const names = fake.requests.map(({ url }) => url.replace("/v1/", ""));
  assert.deepEqual(names, ["delete", "new", "then", "constructor", "toString", "get-user"]);
});

test("a client with a route named then is not taken for a promise", async () => {
  const fake = replying("{}");
  const client = new ApiClient(fake);
  assert.equal(await Promise.resolve(client), client);
  assert.deepEqual(fake.requests, []);
});

test("any text can be a field or a code", async () => {
  const full = '{"sha256-sum":"a","__proto__":"b","constructor":"c","":"d","größe":1}';
  for (const text of [full, '{"sha256-sum":"a"}']) {
    const value = JSON.parse(text) as api.HashInput;
    assert.deepEqual(await new ApiClient(replying()).hash(value), { ok: true, value });
    assert.ok(schemas.hashInput.safeParse(value).success);
  }
  assert.ok(!schemas.hashInput.safeParse({ "sha256-sum": "a", constructor: 1 }).success);
  for (const error of ['odd "code"', "constructor"]) {
    const client = new ApiClient(replying(JSON.stringify({ error }), 400));
    assert.equal(codeOf(await client.new()), error);
  }
});

test("a keyword that the generator does not know loses no field", async () => {
  const value = {
    branching: { kind: "a", extra: "declared by then" },
    merged: { a: "", b: 1 },
    beside: { id: "", y: 1 },
    foreign: { any: ["thing"] },
    untyped: 7,
    flattened: { id: "", count: 2 },
  };
  assert.deepEqual(await new ApiClient(replying()).unusual(value), { ok: true, value });
  assert.deepEqual(schemas.unusualInput.parse(value), value);
});

test("lists in a union keep the fields of each", async () => {
  const [short, long] = [{ a: "" }, { a: "", b: 1 }];
  const wider = { ...long, c: 2 };
  const result = await new ApiClient(replying()).unusual({ lists: [short, wider] });
  assert.deepEqual(result, { ok: true, value: { lists: [short, long] } });
});
