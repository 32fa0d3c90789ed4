// What is sent for an input.

import assert from "node:assert/strict";
import { test } from "node:test";
import { ApiClient } from "./generated/kinds.js";
import type { Reply } from "./generated/kinds.js";
import { replying } from "./support/fake.js";

async function sent(call: (client: ApiClient) => Promise<unknown>): Promise<unknown> {
  const fake = replying();
  await call(new ApiClient(fake));
  assert.equal(fake.requests.length, 1);
  return fake.requests[0]?.body;
}

async function assertRefused(
  call: (client: ApiClient) => Promise<unknown>,
  data: Record<string, string>,
): Promise<void> {
  const fake = replying();
  const expected = { ok: false, status: 400, code: "VALIDATION_ERROR", data };
  assert.deepEqual(await call(new ApiClient(fake)), expected);
  assert.deepEqual(fake.requests, []);
}

const home = { city: "Oslo", zip: "01234" };
const widerHome = { ...home, alarmCode: 1234 };

test("fields that the type does not have are dropped, at any depth", async () => {
  const profile = { home: widerHome, work: widerHome, passwordHash: "x" };
  assert.deepEqual(await sent((api) => api.saveProfile(profile)), { home, work: home });
  assert.deepEqual(await sent((api) => api.store({ labels: { widerHome } })), {
    labels: { widerHome: home },
  });
  const leaf = { text: "b", replies: [], id: 2 };
  assert.deepEqual(await sent((api) => api.post({ text: "a", replies: [leaf] })), {
    text: "a",
    replies: [{ text: "b", replies: [] }],
  });
  assert.equal(profile.home.alarmCode, 1234);
});

test("a union keeps the fields of the variant that was meant", async () => {
  const square = { kind: "square", side: 2, radius: 1 } as const;
  assert.deepEqual(await sent((api) => api.draw(square)), { kind: "square", side: 2 });
  const search = { q: "a", page: 2, draft: true };
  assert.deepEqual(await sent((api) => api.find(search)), { q: "a", page: 2 });
  assert.deepEqual(await sent((api) => api.find({ q: "a", page: 1.5 })), { q: "a", page: 1.5 });
});

test("absent, null and a value stay apart", async () => {
  for (const patch of [{}, { nickname: null }, { nickname: "Al" }]) {
    assert.deepEqual(await sent((api) => api.saveProfile({ home, ...patch })), { home, ...patch });
  }
  assert.deepEqual(await sent((api) => api.saveProfile({ home, nickname: undefined })), { home });
});

test("any JSON, a key named __proto__ and the getters of a class are all sent", async () => {
  const anything: unknown = JSON.parse('{"__proto__":{"a":[1,null]},"toJSON":1}');
  assert.deepEqual(await sent((api) => api.store({ anything })), { anything });
  assert.deepEqual(await sent((api) => api.store({ anything: [new Date(0)] })), {
    anything: ["1970-01-01T00:00:00.000Z"],
  });
  class Search {
    readonly #words = ["a", "b"];
    get q(): string {
      return this.#words.join(" ");
    }
  }
  assert.deepEqual(await sent((api) => api.find(new Search())), { q: "a b" });
});

test("a value of the wrong type is left for the server to name", async () => {
  const input = { seq: 1.5, history: "none" };
  assert.deepEqual(await sent((api) => api.advance(input as never)), input);
});

test("an integer that may have been rounded is refused before sending", async () => {
  const message = "is too large to be sent exactly";
  const seq = Number("9007199254740993");
  await assertRefused((api) => api.advance({ seq, history: [1, -seq] }), {
    seq: message,
    "history.1": message,
  });
  await assertRefused((api) => api.store({ anything: { seq } }), { "anything.seq": message });
  await assertRefused((api) => api.find({ q: "", page: seq }), { page: message });
  const exact = { seq: Number.MAX_SAFE_INTEGER, wide: "18446744073709551615" };
  assert.deepEqual(await sent((api) => api.advance(exact)), exact);
  const floats = { ratio: seq, anything: 1e300 };
  assert.deepEqual(await sent((api) => api.store(floats)), floats);
});

test("what JSON cannot carry is refused, not sent as null or thrown", async () => {
  await assertRefused((api) => api.store({ ratio: NaN, anything: [1n] }), {
    ratio: "must be a finite number",
    "anything.0": "must be a number, not a bigint",
  });
  const cycle: Reply = { text: "", replies: [] };
  cycle.replies.push(cycle);
  await assertRefused((api) => api.post(cycle), { root: "cannot be written as JSON" });
});
