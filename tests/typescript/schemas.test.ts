// The zod schemas, as a form uses them.

import assert from "node:assert/strict";
import { test } from "node:test";
import * as z from "zod";
import { schemas as awkward } from "./generated/awkward.js";
import { ApiClient, schemas } from "./generated/kinds.js";
import { replying } from "./support/fake.js";

function badPaths(schema: z.ZodType, value: unknown): string[] {
  return schema.safeParse(value).error?.issues.map(({ path }) => path.join(".")) ?? [];
}

test("each issue points at its field", () => {
  const profile = { home: { city: "", zip: "1" }, nickname: "n".repeat(21), role: "x", work: {} };
  const expected = ["home.zip", "nickname", "role", "work.city", "work.zip"];
  assert.deepEqual(badPaths(schemas.saveProfileInput, profile), expected);
  assert.deepEqual(badPaths(schemas.drawInput, { kind: "circle", radius: 0 }), ["radius"]);
  const bag = { byId: { 1: "", x: "" }, pair: ["", ""], tags: ["a", "a"] };
  assert.deepEqual(badPaths(schemas.storeInput, bag), ["byId.x", "pair.1", "tags"]);
  const thread = { text: "", replies: [{ text: 1, replies: [] }] };
  assert.deepEqual(badPaths(schemas.postInput, thread), ["replies.0.text"]);
});

test("a field can be checked by itself, and lengths count code points", () => {
  const { nickname } = schemas.saveProfileInput.shape;
  assert.ok(nickname.safeParse("🦀".repeat(20)).success);
  assert.ok(!nickname.safeParse("🦀".repeat(21)).success);
  const { error } = schemas.Filter.shape.email.safeParse("nobody");
  assert.equal(error?.issues[0]?.message, "must be an email address");
});

test("an input refuses unknown keys, and an output does not", () => {
  assert.ok(!schemas.advanceInput.safeParse({ seq: 1, extra: 1 }).success);
  assert.ok(schemas.advanceOutput.safeParse({ seq: 1, extra: 1 }).success);
});

test("what a schema gives can be passed to its route", async () => {
  const value = schemas.storeInput.parse({ pair: ["a", 1] });
  assert.deepEqual(await new ApiClient(replying()).store(value), { ok: true, value });
});

test("a schema is built once, so that a recursive one can be walked", () => {
  assert.equal(schemas.postInput, schemas.postInput);
  assert.match(JSON.stringify(z.toJSONSchema(schemas.postInput)), /"\$ref":"#"/);
});

test("a pattern in the server's dialect is applied, or else left to the server", () => {
  assert.deepEqual(badPaths(awkward.unusualInput, { rustPattern: "A-é", untranslatable: "a" }), []);
  assert.deepEqual(badPaths(awkward.unusualInput, { rustPattern: "a-1" }), ["rustPattern"]);
});

test("the formats that the gallery does not have", () => {
  const cases = {
    duration: [
      ["P1Y2M3DT4H5M6S", "P2W", "PT1M", "P1M2D", "P1Y2D", "-PT1H0.5S"],
      ["P", "PT", "P1.5D", "PT0.5H2S", "P1D1M"],
    ],
    hostname: [
      ["a", "a-b.example", "xn--bcher-kva.example", "r3--x.example"],
      ["", "a.", "-a", "a_b", "é"],
    ],
    ipv4: [["0.0.0.0"], ["::1", "1.2.3.04", "1.2.3.256"]],
    ipv6: [["::1"], ["1.2.3.4", "::1%eth0"]],
    time: [
      ["00:00:00Z", "00:29:60+00:30"],
      ["00:00:00", "12:00:61Z", "24:00:00Z"],
    ],
    "uri-reference": [
      ["", "../a?b#c", "//host", "./a:b"],
      [":a", "1:a", "a b", "#a#"],
    ],
  } satisfies Record<string, [string[], string[]]>;
  for (const [format, [good, bad]] of Object.entries(cases)) {
    const accepts = (text: string): boolean =>
      awkward.Formats.safeParse({ [format]: text }).success;
    assert.deepEqual([...good, ...bad].filter(accepts), good);
  }
});
