// Streams: the shared vectors, and what ends a call that is under way.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import type { ServerResponse } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import type { TestContext } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { ApiClient } from "./generated/chat.js";
import type { ChatStep, ClientConfig } from "./generated/chat.js";
import { codeOf, collect, endless, inPieces, serve } from "./support/fake.js";
import { ROOT } from "./support/tool.js";

interface Vector {
  name: string;
  status: number;
  contentType: string;
  body: string;
  decidedAt?: number;
  events: { text: string }[];
  ids?: (string | null)[];
  expect: { value?: { tokens: number }; code?: string; status?: number; data?: unknown };
}

const file = readFileSync(join(ROOT, "tests/vectors/stream-results.json"), "utf8");
const { cases } = JSON.parse(file) as { cases: Vector[] };

const SSE = { headers: { "content-type": "text/event-stream" } };
const EVENT = 'data: {"text":"a"}\n\n';
const DONE = 'event: done\ndata: {"tokens":1}\n\n';

const chat = (config: ClientConfig): Promise<ChatStep[]> =>
  collect(new ApiClient(config).chat({ text: "" }));
const outline = (steps: ChatStep[]): string[] =>
  steps.map((step) => (step.done ? codeOf(step) : step.event.text));

function assertSteps(steps: ChatStep[], { events, ids, expect }: Vector): void {
  const last = steps.pop();
  assert.deepEqual(
    outline(steps),
    events.map(({ text }) => text),
  );
  if (ids)
    assert.deepEqual(
      steps.map((step) => (step.done ? "" : (step.id ?? null))),
      ids,
    );
  assert.ok(last?.done);
  if (last.ok) assert.equal(last.value.tokens, expect.value?.tokens);
  else if (last.code === "UNKNOWN_ERROR" || last.code === "NETWORK_ERROR") {
    assert.deepEqual({ code: last.code, status: last.status }, expect);
  } else assert.deepEqual(last, { done: true, ok: false, ...expect });
}

test("all the vectors are here", () => {
  assert.ok(cases.length >= 37);
});

for (const vector of cases) {
  test(`${vector.name}, split and cut at every byte`, async () => {
    const bytes = Buffer.from(vector.body);
    const init = { status: vector.status, headers: { "content-type": vector.contentType } };
    const read = (...pieces: Uint8Array[]): Promise<ChatStep[]> => chat(inPieces(pieces, init));
    assertSteps(await read(...Array.from(bytes, (byte) => Uint8Array.of(byte))), vector);
    for (let at = 0; at <= bytes.length; at++) {
      assertSteps(await read(bytes.subarray(0, at), bytes.subarray(at)), vector);
      if (vector.decidedAt === undefined) continue;
      const steps = await read(bytes.subarray(0, at));
      const events = vector.events.slice(0, steps.length - 1);
      const cut = { ...vector, events, expect: { code: "NETWORK_ERROR", status: 0 } };
      delete cut.ids;
      assertSteps(steps, at < vector.decidedAt ? cut : vector);
    }
  });
}

test("the limit is on each event, however it is written, and not on the stream", async () => {
  const limited = async (pieces: Iterable<Uint8Array>): Promise<string[]> =>
    outline(await chat({ ...inPieces(pieces, SSE), replyLimit: 100 }));
  const many = await limited([Buffer.from(":\n".repeat(200) + EVENT.repeat(50) + DONE)]);
  assert.deepEqual(many, [...Array<string>(50).fill("a"), "ok"]);
  for (const again of ["x", "data: 1\n", "data\n"]) {
    assert.deepEqual(await limited(endless(EVENT, again)), ["a", "UNKNOWN_ERROR"]);
  }
});

test("an event that is not UTF-8 is not passed on as another text", async () => {
  const bytes = Buffer.from(`${EVENT}data: {"text":"\xe9"}\n\n${DONE}`, "latin1");
  assert.deepEqual(outline(await chat(inPieces([bytes], SSE))), ["a", "UNKNOWN_ERROR"]);
});

/** A server that sends two events, and leaves the rest to the test. */
async function opened(
  context: TestContext,
): Promise<{ baseUrl: string; reply: () => ServerResponse }> {
  let reply: ServerResponse;
  const baseUrl = await serve(context, (_request, response) => {
    (reply = response).writeHead(200, SSE.headers).write(EVENT + EVENT);
  });
  return { baseUrl, reply: () => reply };
}

test("leaving the loop hangs up", async (context) => {
  const { baseUrl, reply } = await opened(context);
  let closed;
  for await (const step of new ApiClient({ baseUrl }).chat({ text: "" })) {
    assert.deepEqual(step, { done: false, event: { text: "a" } });
    closed = once(reply(), "close");
    break;
  }
  await closed;
});

test("an abort ends the stream with a result, and no further event", async (context) => {
  const [{ baseUrl }, controller] = [await opened(context), new AbortController()];
  const steps = [];
  for await (const step of new ApiClient({ baseUrl }).chat({ text: "" }, controller.signal)) {
    steps.push(step);
    controller.abort();
  }
  assert.deepEqual(outline(steps), ["a", "NETWORK_ERROR"]);
});

test("a silent server times out, before its reply or in the middle of it", async (context) => {
  const mute = await serve(context, () => undefined);
  for (const baseUrl of [mute, (await opened(context)).baseUrl]) {
    const last = (await chat({ baseUrl, idleTimeout: 200 })).pop();
    assert.ok(last?.done && !last.ok && last.code === "NETWORK_ERROR");
    assert.equal(last.data.name, "TimeoutError");
  }
});

test("a slow reader is not timed out", async () => {
  const config = { ...inPieces([Buffer.from(EVENT), Buffer.from(DONE)], SSE), idleTimeout: 10 };
  const steps = [];
  for await (const step of new ApiClient(config).chat({ text: "" })) {
    steps.push(step);
    await sleep(40);
  }
  assert.deepEqual(outline(steps), ["a", "ok"]);
});

test("an id in any script is sent back as UTF-8", async (context) => {
  let sent = "";
  const baseUrl = await serve(context, (request, response) => {
    sent = Buffer.from(String(request.headers["last-event-id"]), "latin1").toString();
    response.writeHead(200, SSE.headers).end(EVENT + DONE);
  });
  const [step] = await collect(
    new ApiClient({ baseUrl }).chat({ text: "" }, { lastEventId: "日7" }),
  );
  assert.deepEqual([sent, step], ["日7", { done: false, event: { text: "a" }, id: "日7" }]);
});
