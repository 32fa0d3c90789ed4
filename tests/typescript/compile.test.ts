// What the compilers and a bundler make of a client. `npm run typecheck` covers `generated/`.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import type * as z from "zod";
import { Random } from "./support/random.js";
import { COMPILERS, HERE, ROOT, bundle, compile, generateFrom, scratch } from "./support/tool.js";

const CALLER = `
import { BUILTIN_ERROR, CLIENT_ERROR, type RegisterResult } from "./api.js";

export function explain(result: RegisterResult): string {
  if (result.ok) return result.value.userId;
  switch (result.code) {
    case "USER_EXISTS": return result.data.email;
    // @ts-expect-error: the data is optional
    case "QUOTA_REACHED": return String(result.data.limit);
    // @ts-expect-error: there is no data
    case "SIGNUP_CLOSED": return String(result.data);
    case BUILTIN_ERROR.VALIDATION_ERROR: return result.data["email"] ?? "";
    case CLIENT_ERROR.NETWORK_ERROR: return result.data.message;
    case "ROUTE_NOT_FOUND": return result.data.route;
    case "INTERNAL_ERROR": return result.data?.traceId ?? "";
    case "UNAUTHORIZED": case "FORBIDDEN": case "NOT_FOUND": case "CONFLICT":
    case "TOO_MANY_REQUESTS": case "SERVICE_UNAVAILABLE": case "UNKNOWN_ERROR": return result.code;
    default: return result satisfies never;
  }
}`;

function callerOf(errors: object): string {
  const text = readFileSync(join(ROOT, "tests/vectors/signup.callspec.json"), "utf8");
  const document = JSON.parse(text) as { routes: { register: { errors: object } } };
  Object.assign(document.routes.register.errors, errors);
  const folder = scratch();
  generateFrom(document, folder, "api");
  writeFileSync(join(folder, "caller.ts"), CALLER);
  return join(folder, "caller.ts");
}

const NAMES = ["a", "b", "kind", "constructor", "Record", "Shape", "R0Input", "rule", "é 1", "*/"];

/** Keywords side by side, with references only where an object or array stands around them. */
function randomSchema(random: Random, depth: number): object {
  const type = (): string => random.pick(["string", "integer", "number", "boolean", "null"]);
  if (depth === 0) return { type: type() };
  const inner = (): object => randomSchema(random, depth - 1);
  const nested = (): object => (random.oneIn(4) ? { $ref: "#/$defs/Node" } : inner());
  const name = (): string => random.pick(NAMES);
  const struct = (): object => ({
    type: "object",
    properties: Object.fromEntries(random.some(3, () => [name(), nested()])),
    required: random.some(2, name),
    additionalProperties: random.pick([undefined, undefined, false, true, nested()]),
  });
  const kinds: (() => object)[] = [
    struct,
    struct,
    () => ({ type: "array", items: nested(), uniqueItems: random.oneIn(2), maxItems: 3 }),
    () => ({ type: "array", prefixItems: [nested(), inner()], minItems: random.below(4) }),
    () => ({ type: "array", prefixItems: [nested()], minItems: random.below(2), items: false }),
    () => ({ type: "object", patternProperties: { "^a": nested() }, maxProperties: 2 }),
    () => ({ anyOf: random.some(3, inner) }),
    () => ({
      ...struct(),
      oneOf: [1, "x"].map((tag) => ({ properties: { kind: { const: tag } }, required: ["kind"] })),
    }),
    () => ({ allOf: [inner(), inner()] }),
    () => ({ enum: random.some(3, () => random.pick([name(), -1, true, null])) }),
    () => ({ type: ["string", type()], format: "uuid", pattern: name(), minimum: -1.5 }),
    () => ({}),
  ];
  const notes = { title: name(), description: name() };
  return { ...random.pick(kinds)(), ...(random.oneIn(3) && notes) };
}

function randomDocument(random: Random, size: number): object {
  const root = (): object => ({
    ...randomSchema(random, 3),
    $defs: { Node: randomSchema(random, 2) },
  });
  const routes = Array.from({ length: size }, (_, index) => {
    const name = `r${index}`;
    const errors = { [random.pick(NAMES)]: { status: 400, data: root() } };
    const route = { name, path: `/${name}`, method: "POST", auth: "none", errors };
    return [name, { ...route, input: root(), output: root() }] as const;
  });
  const info = { title: "Random", version: "1" };
  return { callspec: "2.0", info, routes: Object.fromEntries(routes) };
}

const randomClient = generateFrom(randomDocument(new Random(1), 120), scratch(), "random");

for (const compiler of COMPILERS) {
  test(`a new error code breaks an exhaustive switch (${compiler})`, () => {
    assert.equal(compile(compiler, [callerOf({})]), "");
    const complaint = compile(compiler, [callerOf({ BANNED: { status: 403 } })]);
    assert.match(complaint, /caller\.ts.*"BANNED".*'never'/);
  });

  test(`the client of a random document compiles (${compiler})`, () => {
    assert.equal(compile(compiler, [randomClient]), "");
  });
}

test("the client of a random document loads, and all its schemas can be used", async () => {
  const client = (await import(pathToFileURL(randomClient).href)) as { schemas: object };
  const all = Object.values(client.schemas) as z.ZodType[];
  assert.equal(all.length, 240);
  for (const schema of all) assert.doesNotThrow(() => schema.safeParse({ a: [{}], kind: 1 }));
});

test("a client compiles for a browser alone, for Node alone, and into declarations", () => {
  const files = ["kinds", "awkward", "office", "office-queries"].map((name) =>
    join(HERE, "generated", `${name}.ts`),
  );
  const browser = { target: "es2020", lib: ["es2020", "dom"], types: [] };
  assert.equal(compile("typescript-7", files, browser), "");
  const node = { lib: ["es2022"], module: "nodenext", moduleResolution: "nodenext" };
  const emit = { noEmit: false, declaration: true, rootDir: HERE, outDir: scratch() };
  assert.equal(compile("typescript-7", files, { ...node, ...emit }), "");
});

test("a bundle holds zod only if it uses the schemas", () => {
  const file = join(HERE, "generated/kinds.ts");
  const holdsZod = (names: string): boolean => bundle(file, names).includes("ZodError");
  assert.deepEqual([holdsZod("ApiClient"), holdsZod("ApiClient, schemas")], [false, true]);
});

test("a type that holds the one below it twice, 30 deep, compiles and loads", async () => {
  const below = (level: number): object => ({ $ref: `#/$defs/T${level - 1}` });
  const $defs: Record<string, object> = { T0: { type: "string" } };
  for (let level = 1; level <= 30; level++) {
    $defs[`T${level}`] = { type: "object", properties: { l: below(level), r: below(level) } };
  }
  const a = { name: "a", path: "/a", method: "POST", auth: "none", input: below(31), output: true };
  const document = {
    callspec: "3.0",
    info: { title: "Tower", version: "1" },
    routes: { a },
    $defs,
  };
  const folder = scratch();
  const file = generateFrom(document, folder, "tower");
  const emit = { noEmit: false, declaration: true, rootDir: folder, outDir: scratch() };
  assert.equal(compile("typescript-7", [file], emit), "");
  const { schemas } = (await import(pathToFileURL(file).href)) as {
    schemas: { aInput: z.ZodType };
  };
  assert.deepEqual(schemas.aInput.safeParse({ l: { r: 1 } }).error?.issues[0]?.path, ["l", "r"]);
});
