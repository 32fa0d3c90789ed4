// The client against a real server that sends each type of its gallery back.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import type * as z from "zod";
import { ApiClient, schemas } from "./generated/gallery.js";
import { codeOf } from "./support/fake.js";
import { Random } from "./support/random.js";
import { startGallery } from "./support/server.js";
import { FORMAT_SAMPLES, Values, mutate } from "./support/values.js";
import type { JsonSchema } from "./support/values.js";

const { baseUrl, stop } = await startGallery();
after(stop);
const client = new ApiClient({ baseUrl });
const { routes, $defs } = (await (await fetch(`${baseUrl}/callspec.json`)).json()) as {
  routes: Record<string, { input: JsonSchema }>;
  $defs: Record<string, JsonSchema>;
};

type Echo = Exclude<keyof ApiClient, "wideOutput" | "wideError">;

const point = { x: 1, y: -2 };
const formats = {
  email: "a@example.com",
  link: "https://example.com/a?b#c",
  id: "123e4567-e89b-12d3-a456-426614174000",
  at: "2024-02-29T12:30:00.123456Z",
  day: "2024-02-29",
  ip: "2001:db8::1",
};

/** A type that is added to the gallery does not compile here until it has samples. */
const SAMPLES: { [Name in Echo]: Parameters<ApiClient[Name]>[0][] } = {
  scalars: [
    {
      flag: true,
      tiny: -128,
      byte: 255,
      medium: -(2 ** 31),
      count: 2 ** 32 - 1,
      wide: -Number.MAX_SAFE_INTEGER,
      single: 0.1,
      double: 1.2345678901234567e20,
      letter: "🦀",
      text: '"\\\n\u2028',
      nothing: null,
    },
  ],
  rules: [{ name: "🦀🦀🦀🦀🦀", rating: 10, tilt: -1.5, slug: "ab", labels: [""], nick: "Al" }],
  formats: [formats],
  wrappers: [
    { nick: "", pair: [1, "a"], tuple: [true, point], fixed: [1, 2], maybe: null, boxed: point },
  ],
  external: [
    "Documented",
    "Unit",
    { Newtype: 1 },
    { Tuple: [1, ""] },
    { Struct: { point, colour: "deep_blue" } },
  ],
  internal: [{ kind: "unit" }, { kind: "new-type", ...point }, { kind: "struct", radius: 1 }],
  adjacent: [
    { t: "Unit" },
    { t: "Newtype", c: "" },
    { t: "Tuple", c: [1, true] },
    { t: "Struct", c: { point } },
  ],
  untagged: [1, "", [1], { q: "" }, { page: 1 }],
  flattened: [
    { id: 1, ...point, method: "Cash" },
    { id: 1, ...point, method: "Card", last4: "1234" },
  ],
  optionalGroup: [{ id: 1 }, { id: 1, method: "Cash" }, { id: 1, method: "Card", last4: "1234" }],
  open: [{ id: 1, other: true, constructor: false }],
  renamed: [{ firstName: "", "sha256-sum": "", type: "red" }],
  defaults: [
    { retries: 1, note: null },
    { retries: 0, note: "", tags: ["a"] },
  ],
  collections: [
    {
      list: [1, null],
      set: [1, 2],
      by_name: { point },
      by_number: { 7: "" },
      by_colour: { red: 1 },
    },
  ],
  generics: [{ points: { items: [point], next: 1 }, colours: { items: ["red"], next: null } }],
  thread: [{ text: "a", replies: [{ text: "b", replies: [{ text: "c", replies: [] }] }] }],
  expression: [{ op: "Sum", terms: [{ op: "Negate", operand: { op: "Number", value: 1 } }] }],
  loose: [
    { anything: null, object: {} },
    { anything: [1.5, { a: 1e300 }], object: { b: [null] } },
  ],
  update: [{}, { nickname: null }, { nickname: "Al" }],
  wide: [{ seq: Number.MAX_SAFE_INTEGER }],
  wideText: [{ seq: "18446744073709551615" }],
  points: [[], [point, point]],
};

/** Asks the server itself, with no client in between to drop a field. */
async function assertAgreement(name: Echo, input: unknown): Promise<boolean> {
  const body = JSON.stringify(input);
  const headers = { "content-type": "application/json" };
  const response = await fetch(`${baseUrl}/${name}`, { method: "POST", headers, body });
  const said = await response.text();
  const schema: z.ZodType = schemas[`${name}Input`];
  assert.equal(schema.safeParse(input).success, response.ok, `${body} got ${said}`);
  return response.ok;
}

for (const name of Object.keys(SAMPLES) as Echo[]) {
  const echo = client[name].bind(client) as (
    input: unknown,
  ) => Promise<{ ok: boolean; value?: unknown }>;

  test(`${name} makes the trip unchanged`, async () => {
    for (const value of SAMPLES[name]) {
      assert.deepEqual(await echo(value), { ok: true, value });
      assert.deepEqual(schemas[`${name}Output`].parse(value), value);
    }
  });

  test(`zod and the server agree on random inputs for ${name}`, async () => {
    const values = new Values(new Random(7), { ...(routes[name]?.input ?? assert.fail()), $defs });
    const verdicts = new Set<boolean>();
    for (let round = 0; round < 200; round++) {
      const input = values.next();
      const valid = await assertAgreement(name, input);
      verdicts.add(valid);
      if (!valid) continue;
      // The server fills in defaults and normalizes dates, so it is the second trip that is exact.
      const first = await echo(input);
      assert.ok(first.ok, JSON.stringify([input, first]));
      assert.deepEqual(await echo(first.value), first);
    }
    assert.equal(verdicts.size, 2, "the inputs were all valid, or all invalid");
  });
}

const FORMAT_FIELDS = {
  email: "email",
  uri: "link",
  uuid: "id",
  "date-time": "at",
  date: "day",
  ip: "ip",
};

for (const [format, field] of Object.entries(FORMAT_FIELDS)) {
  test(`zod and the server agree on strings that are nearly of the format ${format}`, async () => {
    const random = new Random(11);
    for (let round = 0; round < 500; round++) {
      let text = mutate(random, random.pick(FORMAT_SAMPLES[format] ?? assert.fail()));
      if (random.oneIn(3)) text = mutate(random, text);
      await assertAgreement("formats", { ...formats, [field]: text });
    }
  });
}

test("an integer beyond 2^53 is a failure in an output, an input and an error's data", async () => {
  for (const result of [await client.wideOutput(), await client.wideError()]) {
    assert.equal(codeOf(result), "UNKNOWN_ERROR");
    assert.match(JSON.stringify(result), /9007199254740993/);
  }
  assert.equal(codeOf(await client.wide({ seq: Number("9007199254740993") })), "VALIDATION_ERROR");
});

test("a wider object is accepted, and the server names each bad field", async () => {
  const wider = { ...point, z: 3 };
  assert.deepEqual(await client.points([wider]), { ok: true, value: [point] });
  const result = await client.points([point, { x: 0.5, y: 2 ** 31 }]);
  assert.ok(!result.ok && result.code === "VALIDATION_ERROR");
  assert.deepEqual(Object.keys(result.data), ["1.x", "1.y"]);
});

test("half a variant is refused by the server, not trimmed into another variant", async () => {
  for (const half of [{ method: "Card" }, { method: "Bank" }, { last4: "1234" }]) {
    const input = { id: 1, ...half };
    assert.equal(codeOf(await client.optionalGroup(input)), "VALIDATION_ERROR");
  }
  const wider = { id: 1, method: "Cash", last4: "1234", note: "" } as const;
  assert.deepEqual(await client.optionalGroup(wider), {
    ok: true,
    value: { id: 1, method: "Cash" },
  });
});
