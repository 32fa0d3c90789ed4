// The typed mock, and the client's interface.

import assert from "node:assert/strict";
import { test } from "node:test";
import { ApiClient, mockFetch } from "./generated/office.js";
import type {
  ApiClientInterface,
  CountStep,
  CreateProjectResult,
  MockRoutes,
} from "./generated/office.js";
import { codeOf, collect } from "./support/fake.js";

const mocked = (routes: MockRoutes): ApiClient =>
  new ApiClient({ baseUrl: "/v1", fetch: mockFetch(routes) });

test("the caller gets each result that a mock gives", async () => {
  const results: CreateProjectResult[] = [
    { ok: true, value: { id: 1, name: "a" } },
    { ok: false, status: 409, code: "NAME_TAKEN", data: { by: 2 } },
    { ok: false, status: 401, code: "UNAUTHORIZED" },
    { ok: false, status: 400, code: "VALIDATION_ERROR", data: { name: "is too long" } },
    {
      ok: false,
      status: 0,
      code: "NETWORK_ERROR",
      data: { message: "offline", name: "TypeError" },
    },
  ];
  for (const result of results) {
    assert.deepEqual(
      await mocked({ createProject: () => result }).createProject({ name: "" }),
      result,
    );
  }
  const odd = mocked({
    whoAmI: () => ({ ok: false, status: 401, code: "UNKNOWN_ERROR", data: { body: "?" } }),
  });
  assert.equal(codeOf(await odd.whoAmI()), "UNKNOWN_ERROR");
});

test("a mock sees the input and headers, and a failure has its declared status", async () => {
  const api = mocked({
    createProject: ({ name }, { headers }) => ({
      ok: false,
      code: "NAME_TAKEN",
      data: { by: name.length },
      headers,
    }),
  });
  const result = await api.createProject({ name: "abc" }, { headers: { "idempotency-key": "k" } });
  assert.deepEqual(result, { ok: false, status: 409, code: "NAME_TAKEN", data: { by: 3 } });
  assert.equal((result as CreateProjectResult).headers?.get("idempotency-key"), "k");
});

test("what a route cannot give does not compile", async () => {
  const api = mocked({
    // @ts-expect-error: another route has that code
    whoAmI: () => ({ ok: false, code: "CLASSIFIED" }),
    // @ts-expect-error: the code has data
    createProject: () => ({ ok: false, code: "NAME_TAKEN" }),
    // @ts-expect-error: the output is a string
    signIn: () => ({ ok: true, value: 7 }),
  });
  assert.equal(codeOf(await api.whoAmI()), "UNKNOWN_ERROR");
});

test("a route with no mock, and a mock that throws, fail the test", async () => {
  await assert.rejects(mocked({}).whoAmI(), /`whoAmI` has no mock/);
  await assert.rejects(collect(mocked({}).count({ to: 1 })), /`count` has no mock/);
  await assert.rejects(mocked({ whoAmI: () => assert.fail("too soon") }).whoAmI(), /too soon/);
  function* count(): Generator<CountStep> {
    yield { done: false, event: { number: 1 } };
    assert.fail("too far");
  }
  await assert.rejects(collect(mocked({ count }).count({ to: 1 })), /too far/);
});

test("a mock that never answers can be aborted", async () => {
  const controller = new AbortController();
  const whoAmI = (): Promise<never> =>
    new Promise(() => {
      controller.abort();
    });
  assert.equal(codeOf(await mocked({ whoAmI }).whoAmI({}, controller.signal)), "NETWORK_ERROR");
});

test("streams, uploads and downloads can be mocked", async () => {
  const steps: CountStep[] = [
    { done: false, event: { number: 1 }, id: "1" },
    { done: true, ok: false, status: 402, code: "NO_CREDIT", data: { spent: 1 } },
  ];
  const api = mocked({
    count: () => steps,
    export: ({ name, text }) => ({ ok: true, value: new File([text], name) }),
    setPhoto: (_input, { files }) => {
      const { name, size } = files["photo"]?.[0] ?? assert.fail();
      return { ok: true, value: { name, size, contentType: null, start: "" } };
    },
  });
  assert.deepEqual(await collect(api.count({ to: 2 })), steps);
  const file = await api.export({ name: "März.csv", text: "a,b" });
  assert.ok(file.ok);
  const facts = { name: "März.csv", size: 3, contentType: null, start: "" };
  assert.deepEqual(await api.setPhoto({}, { photo: file.value }), { ok: true, value: facts });
});

test("a plain object can stand in for the client", async () => {
  const real = mocked({ signOut: () => ({ ok: true, value: null }) });
  const fake: Pick<ApiClientInterface, "signIn" | "signOut"> = {
    signIn: ({ name }) => Promise.resolve({ ok: true, value: name }),
    signOut: (...all) => real.signOut(...all),
  };
  assert.deepEqual(await fake.signIn({ name: "ann", password: "" }), { ok: true, value: "ann" });
  assert.equal(codeOf(await fake.signOut()), "ok");
});
