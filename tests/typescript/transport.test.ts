// How a call goes out, and what becomes of it when no reply comes back.

import assert from "node:assert/strict";
import { getEventListeners } from "node:events";
import { createServer } from "node:net";
import type { AddressInfo } from "node:net";
import { test } from "node:test";
import { ApiClient } from "./generated/kinds.js";
import type { PingResult } from "./generated/kinds.js";
import { codeOf, endless, inPieces, replying, serve } from "./support/fake.js";

function networkError(result: PingResult): { message: string; name?: string } {
  assert.ok(!result.ok && result.code === "NETWORK_ERROR", JSON.stringify(result));
  assert.equal(result.status, 0);
  return result.data;
}

test("a call is a POST of JSON to the route's name under the base URL", async () => {
  const fake = replying("null");
  const fetchOptions = { credentials: "include" } as const;
  const client = new ApiClient({ ...fake, baseUrl: "https://example.com/api/", fetchOptions });
  assert.deepEqual(await client.ping(), { ok: true, value: null });
  const { url, init } = fake.requests[0] ?? assert.fail();
  assert.deepEqual([url, init.method, init.body], ["https://example.com/api/ping", "POST", "{}"]);
  assert.equal(init.credentials, "include");
  assert.equal(new Headers(init.headers).get("content-type"), "application/json");
});

test("a header function is asked for each call, and a call's own headers win", async () => {
  const fake = replying("null");
  let tokens = 0;
  const headers = (): Promise<HeadersInit> => Promise.resolve({ Authorization: `t${++tokens}` });
  const client = new ApiClient({ ...fake, headers });
  await client.ping();
  await client.ping();
  await client.ping({}, { headers: { authorization: "mine" } });
  const sent = fake.requests.map(({ init }) => new Headers(init.headers).get("authorization"));
  assert.deepEqual(sent, ["t1", "t2", "mine"]);
});

test("a header function that throws is a failure, not an exception", async () => {
  const headers = (): never => assert.fail("no token");
  const result = await new ApiClient({ ...replying("null"), headers }).ping();
  assert.equal(networkError(result).message, "no token");
});

test("a closed port is a network error that gives the reason", async () => {
  const server = createServer();
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  const baseUrl = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  await new Promise((resolve) => server.close(resolve));
  assert.match(networkError(await new ApiClient({ baseUrl }).ping()).message, /ECONNREFUSED/);
});

test("a reply that is cut off halfway is a network error", async (context) => {
  const baseUrl = await serve(context, (_request, response) => {
    response.writeHead(200, { "content-length": 100 }).write("null", () => response.destroy());
  });
  networkError(await new ApiClient({ baseUrl }).ping());
});

test("a call's signal and the client's both abort it", async (context) => {
  let controller: AbortController;
  const baseUrl = await serve(context, () => {
    controller.abort();
  });
  const idle = new AbortController().signal;
  const ways: ((signal: AbortSignal) => Promise<PingResult>)[] = [
    (signal) => new ApiClient({ baseUrl }).ping({}, signal),
    (signal) => new ApiClient({ baseUrl, fetchOptions: { signal: idle } }).ping({}, { signal }),
    (signal) => new ApiClient({ baseUrl, fetchOptions: { signal } }).ping({}, idle),
  ];
  for (const way of ways) {
    controller = new AbortController();
    assert.equal(networkError(await way(controller.signal)).name, "AbortError");
  }
});

test("an abort ends a call that is waiting for its headers", async () => {
  const headers = (): Promise<HeadersInit> => new Promise(() => undefined);
  const controller = new AbortController();
  const call = new ApiClient({ ...replying("null"), headers }).ping({}, controller.signal);
  controller.abort();
  assert.equal(networkError(await call).name, "AbortError");
});

test("a redirect is not followed, and nothing is tried twice", async (context) => {
  let requests = 0;
  const baseUrl = await serve(context, (_request, response) => {
    response.writeHead(++requests === 1 ? 307 : 503, { location: "/ping" }).end();
  });
  const client = new ApiClient({ baseUrl });
  assert.equal(codeOf(await client.ping()), "UNKNOWN_ERROR");
  assert.equal(codeOf(await client.ping()), "SERVICE_UNAVAILABLE");
  assert.equal(requests, 2);
});

test("two signals need no AbortSignal.any, and keep no listener", async (context) => {
  context.mock.method(AbortSignal, "any", () => assert.fail("not in this runtime"));
  const [shared, own] = [new AbortController().signal, new AbortController().signal];
  const client = new ApiClient({ ...replying("null"), fetchOptions: { signal: shared } });
  assert.equal(codeOf(await client.ping({}, own)), "ok");
  assert.deepEqual(getEventListeners(shared, "abort"), []);
});

test("a method works apart from its client, and a subclass can override it", async () => {
  class Counting extends ApiClient {
    calls = 0;
    override ping(): Promise<PingResult> {
      this.calls++;
      return super.ping();
    }
  }
  const client = new Counting(replying("null"));
  const ping = Reflect.get(client, "ping");
  assert.deepEqual([await ping(), client.calls], [{ ok: true, value: null }, 1]);
});

test("a reply over the limit is an unknown error, and is not read to its end", async () => {
  const result = await new ApiClient(inPieces(endless("", " ".repeat(1 << 20)), {})).ping();
  assert.ok(!result.ok && result.code === "UNKNOWN_ERROR");
  assert.equal(result.data.body, "over the limit of 33554432 bytes");
  for (const [replyLimit, code] of [
    [4, "ok"],
    [3, "UNKNOWN_ERROR"],
  ] as const) {
    assert.equal(codeOf(await new ApiClient({ ...replying("null"), replyLimit }).ping()), code);
  }
});

test("headers may come as pairs, and a bad one is not quoted", async () => {
  const fake = replying("null");
  const headers: [string, string][] = [
    ["x-a", "1"],
    ["X-A", "2"],
  ];
  await new ApiClient({ ...fake, headers }).ping();
  assert.equal(new Headers(fake.requests[0]?.init.headers).get("x-a"), "1, 2");
  const result = await new ApiClient({ ...fake, headers: [["x-key", "se\ncret"]] }).ping();
  assert.match(networkError(result).message, /^the header `x-key` has a character/);
});

test("a fetch without streams works", async () => {
  const response = { ok: true, status: 200, text: () => Promise.resolve("null") } as Response;
  const client = new ApiClient({ baseUrl: "", fetch: () => Promise.resolve(response) });
  assert.deepEqual(await client.ping(), { ok: true, value: null });
});

test("the client's timeout ends each call that takes longer", async (context) => {
  const baseUrl = await serve(context, () => undefined);
  const client = new ApiClient({ baseUrl, timeout: 50 });
  assert.equal(networkError(await client.ping()).name, "TimeoutError");
  assert.equal(
    networkError(await client.ping({}, new AbortController().signal)).name,
    "TimeoutError",
  );
});
