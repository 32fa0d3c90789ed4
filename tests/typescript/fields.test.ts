// The form schemas against a real server whose inputs have the field types of common crates.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import type * as z from "zod";
import { ApiClient, schemas } from "./generated/fields.js";
import type { NumbersInput, TextInput } from "./generated/fields.js";
import { Random } from "./support/random.js";
import { startGallery } from "./support/server.js";
import { generateFrom, scratch } from "./support/tool.js";
import { damage } from "./support/values.js";

const gallery = await startGallery();
after(gallery.stop);
const baseUrl = `${gallery.origin}/fields`;
const api = new ApiClient({ baseUrl });
const { routes } = (await (await fetch(`${baseUrl}/callspec.json`)).json()) as {
  routes: Record<string, { tags: string[] }>;
};

/** What values of each route's Rust type serialize to. */
const samples: { route: string; body: unknown }[] = [];
for (let seed = 0; seed < 30; seed++) {
  const result = await api.samples({ seed });
  samples.push(...(result.ok ? result.value : assert.fail(result.code)));
}
const sampleOf = (name: string): object =>
  samples.find(({ route }) => route === name)?.body ?? assert.fail(name);

for (const name of new Set(samples.map(({ route }) => route))) {
  test(`zod and the server agree on ${name}, whole and damaged`, async () => {
    const schema = (schemas as Record<string, z.ZodType>)[`${name}Input`] ?? assert.fail();
    // Only Rust can tell what a `try_from` refuses, so there zod must merely never be the stricter.
    const isExact = routes[name]?.tags.includes("exact");
    const random = new Random(3);
    let refused = 0;
    for (const { body: whole } of samples.filter(({ route }) => route === name)) {
      for (const input of [whole, ...Array.from({ length: 12 }, () => damage(random, whole))]) {
        const [body, headers] = [JSON.stringify(input), { "content-type": "application/json" }];
        const response = await fetch(`${baseUrl}/${name}`, { method: "POST", headers, body });
        const said = `${body} got ${await response.text()}`;
        const { success } = schema.safeParse(input);
        assert.ok(response.ok || input !== whole, said);
        // A year such as -908538 is a date, though not one that chrono can hold.
        if ((isExact && !said.includes("out of range")) || response.ok)
          assert.equal(success, response.ok, said);
        refused += Number(!success);
      }
    }
    assert.ok(refused > 30, "zod refused next to nothing");
  });
}

test("a decimal in text keeps its bounds exactly, and an f32 is not rounded onto one", async () => {
  const cases = [
    [{ price: "-5" }, false],
    [{ price: "0.00999999999999999999" }, false],
    [{ price: "1E-2" }, true],
    [{ price: "5e2" }, true],
    [{ price: "500.00000000000000000001" }, false],
    [{ price: "1e999999999" }, false],
    [{ count: "1001" }, false],
    [{ scale: 1e-50 }, false],
  ] as const;
  for (const [change, isValid] of cases) {
    const input = { ...sampleOf("numbers"), ...change } as NumbersInput;
    const verdicts = [schemas.numbersInput.safeParse(input).success, (await api.numbers(input)).ok];
    assert.deepEqual(verdicts, [isValid, isValid], JSON.stringify(change));
  }
});

test("a field's own message and its trimmed text are the server's", async () => {
  for (const name of [" \u0085", "Alberta", 7]) {
    const input = { ...sampleOf("text"), name } as TextInput;
    const result = await api.text(input);
    assert.deepEqual(!result.ok && "data" in result && result.data, { name: "use 1 to 4 letters" });
    const issues = schemas.textInput.safeParse(input).error?.issues;
    assert.deepEqual(
      issues?.map(({ path, message }) => [path, message]),
      [[["name"], "use 1 to 4 letters"]],
    );
  }
  const input = { ...sampleOf("text"), name: "\u2003 \ufeffA b\n" } as TextInput;
  const result = await api.text(input);
  assert.deepEqual(
    [schemas.textInput.parse(input).name, result.ok && result.value.name],
    ["\ufeffA b", "\ufeffA b"],
  );
});

test("steps in text are exact, and a message covers a list's items and no absent field", async () => {
  const tags = { type: "array", items: { type: "string", minLength: 2 }, "x-message": "use words" };
  const exports = {
    price: { type: "string", multipleOf: 0.05, exclusiveMaximum: 1e30 },
    post: { type: "object", properties: { tags }, required: ["tags"] },
  };
  const document = { callspec: "3.0", info: { title: "Rules", version: "1" }, routes: {}, exports };
  const file = generateFrom(document, scratch(), "rules");
  const { price, post } = (
    (await import(pathToFileURL(file).href)) as { schemas: Record<keyof typeof exports, z.ZodType> }
  ).schemas;

  const good = ["0", "-0.150", "19.95", "1e29", "999999999999999999999999999999.95"];
  const bad = ["0.051", "19.99", "1e-9", "1e30"];
  assert.deepEqual(
    [...good, ...bad].filter((text) => price.safeParse(text).success),
    good,
  );
  const messageFor = (value: object): unknown => post.safeParse(value).error?.issues[0]?.message;
  assert.equal(messageFor({ tags: ["a"] }), "use words");
  assert.match(String(messageFor({})), /expected array/);
});
