// What is made of a reply.

import assert from "node:assert/strict";
import { test } from "node:test";
import { ApiClient } from "./generated/kinds.js";
import { NotesClient, schemas as notes } from "./generated/peer.js";
import type { NoteColor } from "./generated/peer.js";
import { codeOf, inPieces, replying } from "./support/fake.js";

const given = (body: string, status?: number): ApiClient => new ApiClient(replying(body, status));

test("the shape of a reply is checked, and its rules are not", async () => {
  const fitting = [
    '{"labels":{"a":{"city":"","zip":"not a zip","new":1}}}',
    '{"tags":["a","a"],"byId":{"x":"y"},"pair":["a",99999999999]}',
    '{"ratio":1e300,"anything":[1e20,0.12345678901234568,"9007199254740993"]}',
  ];
  for (const body of fitting) {
    assert.deepEqual(await given(body).store(), { ok: true, value: JSON.parse(body) as unknown });
  }
  const unfitting = [
    "",
    "[]",
    '{"ratio":null}',
    '{"ratio":1e999}',
    '{"labels":{"a":{"city":""}}}',
    '{"byId":{"__proto__":1}}',
    '{"pair":["a"]}',
    '{"pair":["a",1,2]}',
    '{"pair":["a",1.5]}',
  ];
  for (const body of unfitting) {
    assert.equal(codeOf(await given(body).store()), "UNKNOWN_ERROR", body);
  }
});

test("a variant or a code from a newer server is an unknown error", async () => {
  const circle = { kind: "circle", radius: 1 } as const;
  assert.equal(codeOf(await given('{"kind":"star","side":5}').draw(circle)), "UNKNOWN_ERROR");
  assert.equal(codeOf(await given('{"error":"TOO_ROUND"}', 400).draw(circle)), "UNKNOWN_ERROR");
});

test("an integer beyond 2^53 is a failure that shows the body as it was sent", async () => {
  const big = "9007199254740993";
  const calls = {
    [`{"seq":${big}}`]: (body: string) => given(body).advance({ seq: 0 }),
    [`{"error":"BEHIND","data":{"seq":${big}}}`]: (body: string) =>
      given(body, 409).advance({ seq: 0 }),
    [`{"anything":["\\"", -${big}]}`]: (body: string) => given(body).store(),
    [`{"ratio":${big}}`]: (body: string) => given(body).store(),
    [`{"q":"","page":${big}}`]: (body: string) => given(body).find({ q: "" }),
  };
  for (const [body, call] of Object.entries(calls)) {
    const result = await call(body);
    assert.ok(!result.ok && result.code === "UNKNOWN_ERROR", body);
    assert.equal(result.data.body, body);
  }
  assert.equal(codeOf(await given(`{"seq":1,"added":${big}}`).advance({ seq: 0 })), "ok");
});

test("a reply nested beyond the stack is a failure, not an exception", async () => {
  const body = '{"text":"","replies":['.repeat(100_000) + "]}".repeat(100_000);
  assert.equal(codeOf(await given(body).post({ text: "", replies: [] })), "UNKNOWN_ERROR");
});

test("a document from the TypeScript tool gives a working client", async () => {
  const note = { id: "n", createdAt: "2020-01-01T00:00:00Z", meta: { a: 1 }, owner: "me", new: 1 };
  const fake = replying(JSON.stringify({ notes: [note] }));
  const result = await new NotesClient(fake).search_notes({ query: "a" });
  assert.deepEqual(result, { ok: true, value: { notes: [note] } });
  assert.equal(fake.requests[0]?.url, "/v1/search_notes");

  const stale = new NotesClient(replying('{"error":"INDEX_STALE","data":{"age":3}}', 503));
  assert.equal(codeOf(await stale.search_notes({ query: "a" })), "INDEX_STALE");
  assert.equal(notes.searchNotesInput.safeParse({ query: "" }).success, false);
  assert.equal(notes.noteColor.parse("red") satisfies NoteColor, "red");
});

test("a success that is not UTF-8 is not passed on as another text", async () => {
  const bytes = Buffer.from('{"tags":["\xe9"]}', "latin1");
  assert.equal(codeOf(await new ApiClient(inPieces([bytes], {})).store()), "UNKNOWN_ERROR");
});

test("a failure that is not UTF-8 keeps its code", async () => {
  const bytes = Buffer.from('{"error":"FORBIDDEN","x":"\xff"}', "latin1");
  const client = new ApiClient(inPieces([bytes], { status: 429 }));
  assert.equal(codeOf(await client.store()), "FORBIDDEN");
});
