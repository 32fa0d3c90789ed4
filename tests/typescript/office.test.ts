// The client against a real server that uses every part of a call.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { ApiClient } from "./generated/office.js";
import type { ApiClientInterface } from "./generated/office.js";
import { codeOf, collect, inPieces } from "./support/fake.js";
import { startGallery } from "./support/server.js";

const gallery = await startGallery();
after(gallery.stop);
const baseUrl = `${gallery.origin}/office`;
const headers = { authorization: "Bearer ann" };
const api = new ApiClient({ baseUrl, headers });

test("a credential goes by any scheme", async () => {
  const ways = {
    bearer: headers,
    header: { "x-api-key": "ann" },
    cookie: { cookie: "session=ann" },
  };
  for (const [scheme, headers] of Object.entries(ways)) {
    const result = await new ApiClient({ baseUrl }).whoAmI({}, { headers });
    assert.deepEqual(result, { ok: true, value: { name: "ann", scheme } });
  }
});

test("a route's headers are given once or for each call, with their types", async () => {
  const once = new ApiClient({ baseUrl, headers: () => ({ ...headers, "x-tenant": 7 }) });
  assert.deepEqual(await once.tenant(), { ok: true, value: { "x-tenant": 7 } });
  const own = { "x-tenant": 8, "x-labels": ["a b", "c"] };
  assert.deepEqual(await once.tenant({}, { headers: own }), { ok: true, value: own });
  const bare = await api.tenant({}, { headers: { "x-tenant": 9, "x-labels": undefined } });
  assert.deepEqual(bare, { ok: true, value: { "x-tenant": 9 } });

  // A client that sends more can stand in for one that sends less.
  const plain: ApiClient & ApiClientInterface = once;
  // @ts-expect-error: nothing gives the tenant
  assert.equal(codeOf(await plain.tenant()), "ok");
  // @ts-expect-error: nothing gives the tenant
  const missing = await api.tenant();
  assert.ok(!missing.ok && missing.code === "VALIDATION_ERROR");
  assert.deepEqual(missing.data, { "x-tenant": "is required" });
  // @ts-expect-error: the tenant is a number
  assert.equal(codeOf(await api.tenant({}, { headers: { "x-tenant": "x" } })), "VALIDATION_ERROR");
  // @ts-expect-error: here too
  assert.ok(new ApiClient({ baseUrl, headers: { "x-tenant": "x" } }));
});

test("a header that would not arrive as it is, is not sent or quoted", async () => {
  for (const label of ["secret,b", "secret\r\nx-api-key: bob"]) {
    const result = await api.tenant({}, { headers: { "x-tenant": 1, "x-labels": [label] } });
    assert.ok(!result.ok && result.code === "NETWORK_ERROR");
    assert.match(result.data.message, /`x-labels`/);
    assert.doesNotMatch(result.data.message, /secret/);
  }
});

test("the reply's headers come with a success and a failure, and stay out of copies", async () => {
  const good = await api.signIn({ name: "ann", password: "secret" });
  assert.match(good.headers?.get("set-cookie") ?? "", /^session=ann;/);
  assert.deepEqual(structuredClone(good), { ok: true, value: "ann" });
  const bad = await api.signIn({ name: "ann", password: "" });
  assert.equal(bad.headers?.get("x-attempts-left"), "2");
  assert.deepEqual(bad, { ok: false, status: 403, code: "WRONG_CREDENTIALS" });
});

test("a stream ends in the route's result, and can be resumed", async () => {
  const step = (number: number): object => ({ done: false, event: { number }, id: `${number}` });
  const first = await collect(api.count({ to: 3, credit: 2 }));
  const failure = { done: true, ok: false, status: 402, code: "NO_CREDIT", data: { spent: 2 } };
  assert.deepEqual(first, [step(1), step(2), failure]);
  const rest = await collect(api.count({ to: 3 }, { lastEventId: "2" }));
  assert.deepEqual(rest, [step(3), { done: true, ok: true, value: { sent: 1 } }]);

  const [, fault] = await collect(api.stumble());
  assert.ok(fault?.done && !fault.ok && fault.code === "INTERNAL_ERROR" && fault.data?.traceId);
  assert.match(fault.headers?.get("content-type") ?? "", /event-stream/);
  const refused = await collect(new ApiClient({ baseUrl }).count({ to: 1 }));
  assert.deepEqual(refused, [{ done: true, ok: false, status: 401, code: "UNAUTHORIZED" }]);
});

test("an upload takes files and blobs beside its input", async () => {
  const scan = new File(["x".repeat(3 << 20)], "Счёт 7.pdf", { type: "application/pdf" });
  const pages = [new File([], "empty.txt"), new Blob(["two"])];
  const json = { headers: { "content-type": "application/json" } };
  const result = await api.attach({ title: "a\nb" }, { scan, pages, cover: undefined }, json);
  assert.ok(result.ok, JSON.stringify(result));
  const { title, cover, ...files } = result.value;
  assert.deepEqual([title, cover, files.scan.contentType], ["a\nb", null, "application/pdf"]);
  assert.deepEqual(
    [files.scan, ...files.pages].map(({ name, size }) => [name, size]),
    [
      ["Счёт 7.pdf", 3 << 20],
      ["empty.txt", 0],
      ["blob", 3],
    ],
  );
  assert.deepEqual(await api.setPhoto(), { ok: true, value: null });

  // @ts-expect-error: the scan is required
  const missing = await api.attach({ title: "x".repeat(41) }, {});
  assert.ok(!missing.ok && missing.code === "VALIDATION_ERROR");
  assert.deepEqual(Object.keys(missing.data).sort(), ["scan", "title"]);
});

test("a download is a file with its name, or a typed failure", async () => {
  for (const name of ["März; 100%.csv", 'say "日本".txt']) {
    const result = await api.export({ name, text: "a,b" });
    assert.ok(result.ok);
    assert.deepEqual([result.value.name, await result.value.text()], [name, "a,b"]);
  }
  assert.equal(codeOf(await api.export({ name: "secret", text: "" })), "CLASSIFIED");
});

test("half a file, one over the limit and a login page are no downloads", async () => {
  assert.equal(codeOf(await api.exportBroken()), "NETWORK_ERROR");
  const limited = new ApiClient({ baseUrl, headers, replyLimit: 100, downloadLimit: 2 << 20 });
  const whole = await limited.exportLarge(2);
  assert.equal(whole.ok && whole.value.size, 2 << 20);
  assert.equal(codeOf(await limited.exportLarge(3)), "UNKNOWN_ERROR");
  const login = new ApiClient(inPieces([Buffer.from("<h1>Sign in</h1>")], {}));
  assert.equal(codeOf(await login.exportLarge(1)), "UNKNOWN_ERROR");
});

test("a download needs no streams, and its name is no path", async () => {
  for (const [given, name] of [
    ["..%2Fa%0A%E2%80%AE.txt", "a.txt"],
    ["..", ""],
  ] as const) {
    const headers = new Headers({ "content-disposition": `attachment; filename*=UTF-8''${given}` });
    const arrayBuffer = (): Promise<ArrayBuffer> => Promise.resolve(new ArrayBuffer(3));
    const fetch = (): Promise<Response> =>
      Promise.resolve({ ok: true, status: 200, headers, arrayBuffer } as Response);
    const result = await new ApiClient({ baseUrl, fetch }).exportLarge(1);
    assert.deepEqual(result.ok && [result.value.name, result.value.size], [name, 3]);
  }
});

test("no call is lost after one that was refused before its body was read", async () => {
  const stranger = new ApiClient({ baseUrl, headers: { authorization: "Bearer nobody" } });
  const refusals = [
    [stranger, "x".repeat(500_000), 401],
    [api, "x".repeat(2_200_000), 413],
  ] as const;
  for (const [client, name, status] of refusals) {
    for (let round = 0; round < 500; round++) {
      const refused = await client.renameProject({ id: 1, name });
      assert.equal(!refused.ok && refused.status, status, `${round}: ${JSON.stringify(refused)}`);
      assert.equal(codeOf(await api.whoAmI()), "ok", `after ${status}, round ${round}`);
    }
  }
});
