// The replies that both clients must read alike.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import * as z from "zod";
import { ApiClient as NotesClient } from "./generated/notes.js";
import { ApiClient, normalizeClientErrorBody } from "./generated/signup.js";
import { serve } from "./support/fake.js";
import { ROOT } from "./support/tool.js";

interface Vector {
  name: string;
  status: number;
  body: string;
  expect: { value?: object; code?: string; data?: unknown };
}

const file = readFileSync(join(ROOT, "tests/vectors/client-results.json"), "utf8");
const { cases } = JSON.parse(file) as { cases: Vector[] };

function parsed(body: string): unknown {
  try {
    return JSON.parse(body);
  } catch {
    return body;
  }
}

test("all the vectors are here", () => {
  assert.ok(cases.length >= 48);
});

for (const { name, status, body, expect } of cases) {
  test(name, async (context) => {
    const baseUrl = await serve(context, (_request, response) => {
      response.writeHead(status, { "x-via": "vector", location: "/elsewhere" }).end(body);
    });
    const result = await new ApiClient({ baseUrl }).register({ email: "a@example.com" });
    if (result.ok) {
      assert.ok(expect.value);
      assert.deepEqual(result.value, { ...result.value, ...expect.value });
    } else if (result.code === "UNKNOWN_ERROR") {
      assert.deepEqual([result.code, result.status], [expect.code, status]);
      assert.deepEqual(result.data.body, parsed(body));
      assert.equal(result.data.headers?.["x-via"], "vector");
    } else {
      assert.deepEqual(result, { ok: false, status, ...expect });
    }
  });
}

test("normalizeClientErrorBody takes the same steps, from text or from parsed JSON", () => {
  const domainErrors = {
    USER_EXISTS: { data: z.object({ email: z.string() }) },
    QUOTA_REACHED: { data: z.object({ limit: z.int() }), dataRequired: false },
    SIGNUP_CLOSED: {},
  } as const;
  for (const { name, status, body, expect } of cases.filter(({ status }) => status !== 200)) {
    const unknown = expect.code === "UNKNOWN_ERROR" && { data: { body: parsed(body) } };
    for (const given of [body, parsed(body)]) {
      const failure = normalizeClientErrorBody(status, given, { domainErrors });
      if (failure.code === "USER_EXISTS") assert.equal(typeof failure.data.email, "string");
      assert.deepEqual(failure, { ...expect, ...unknown }, name);
    }
  }
});

test("normalizeClientErrorBody knows no domain codes unless it is told", () => {
  const responseHeaders = new Headers({ via: "proxy" });
  const body = { error: "SIGNUP_CLOSED" };
  const failure = normalizeClientErrorBody(400, body, { responseHeaders });
  assert.equal(failure.code, "UNKNOWN_ERROR");
  assert.deepEqual(failure.data, { body, headers: { via: "proxy" } });
});

test("a code or phrase that every object has as a member is not found in the tables", () => {
  for (const body of ['{"error":"constructor"}', '{"error":"__proto__"}', "constructor"]) {
    assert.equal(normalizeClientErrorBody(400, body).code, "UNKNOWN_ERROR");
  }
});

const peerFile = readFileSync(join(ROOT, "tests/vectors/peer-results.json"), "utf8");
const peer = JSON.parse(peerFile) as { cases: (Vector & { route: keyof NotesClient })[] };

for (const { name, route, status, body, expect } of peer.cases) {
  test(`from callspec for TypeScript: ${name}`, async (context) => {
    const baseUrl = await serve(context, (_request, response) =>
      response.writeHead(status).end(body),
    );
    const result = await new NotesClient({ baseUrl })[route]({ id: "n1" });
    if (result.ok) assert.deepEqual(result.value, expect.value);
    else if (result.code === "UNKNOWN_ERROR") assert.equal(result.code, expect.code);
    else assert.deepEqual(result, { ok: false, status, ...expect });
  });
}

test("the data that a route gives a builtin's code is typed", async (context) => {
  const baseUrl = await serve(context, (_request, response) =>
    response.writeHead(409).end('{"error":"CONFLICT","data":{"holder":"ada"}}'),
  );
  const result = await new NotesClient({ baseUrl }).rename({ id: "n1" });
  assert.equal(!result.ok && result.code === "CONFLICT" && result.data?.holder, "ada");
});
