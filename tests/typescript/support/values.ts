// Random inputs for a JSON Schema: mostly valid ones, and near misses.

import type { Random } from "./random.js";

export interface JsonSchema {
  $ref?: string;
  $defs?: Record<string, JsonSchema>;
  anyOf?: JsonSchema[];
  oneOf?: JsonSchema[];
  const?: unknown;
  enum?: unknown[];
  type?: string | string[];
  format?: string;
  pattern?: string;
  minimum?: number;
  maximum?: number;
  minLength?: number;
  maxLength?: number;
  minItems?: number;
  maxItems?: number;
  prefixItems?: JsonSchema[];
  items?: JsonSchema;
  properties?: Record<string, JsonSchema>;
  required?: string[];
  patternProperties?: Record<string, JsonSchema>;
  additionalProperties?: JsonSchema | boolean;
}

/** Valid strings of each format, the unusual ones included. */
export const FORMAT_SAMPLES: Record<string, string[]> = {
  email: [
    "a@example.com",
    "o'neil+x.y@localhost",
    '"a b\\"@"@c-d.ef',
    "a@[10.0.0.1]",
    "a@[IPv6:::1]",
    `${"a".repeat(64)}@${"b".repeat(63)}.c`,
  ],
  uri: ["https://u:p@example.com:80/a%20b?c=d#e", "urn:a:b", "x://[::1]/", "x://[v1.a]", "a:"],
  uuid: ["123e4567-e89b-02d3-F456-426614174000"],
  "date-time": [
    "2024-02-29T12:30:00Z",
    "1900-02-28t23:59:59.123456+23:59",
    "2016-12-31T23:59:60z",
    "2016-12-31T15:59:60-08:00",
  ],
  date: ["2000-02-29", "2023-04-30", "0000-12-31"],
  ip: ["192.0.2.255", "::", "2001:db8::1", "1:2:3:4:5:6:7:8", "1:2:3:4:5:6:7::", "::ffff:1.2.3.4"],
};

const JUNK = [null, true, 0, -1, 0.5, 256, 2 ** 32, 1e300, "", "text", [], [1], {}, { q: 1 }];
const WORDS = ["ab", "abcd", "0", "007", "17", "-3", "007", "A1", "ab\n", "٣"];
const KEYS = ["ab", "0", "17", "-3", "1\n", "٣"];

export class Values {
  readonly #random: Random;
  readonly #root: JsonSchema;

  constructor(random: Random, root: JsonSchema) {
    this.#random = random;
    this.#root = root;
  }

  next(schema: JsonSchema = this.#root, depth = 0): unknown {
    const random = this.#random;
    if (depth > 12 || random.oneIn(60)) return random.pick(JUNK);
    const target = this.#root.$defs?.[schema.$ref?.replace("#/$defs/", "") ?? ""];
    const options = target ? [target] : (schema.anyOf ?? schema.oneOf);
    if (options) return this.next(random.pick(options), depth + 1);
    if (schema.const !== undefined || schema.enum)
      return random.pick(schema.enum ?? [schema.const]);

    switch (random.pick([schema.type].flat())) {
      case "null":
        return null;
      case "boolean":
        return random.oneIn(2);
      case "integer":
        return this.#between(schema.minimum ?? -9, schema.maximum ?? 9);
      case "number":
        return random.pick([
          0,
          0.25,
          -1.5,
          this.#between(schema.minimum ?? -9, schema.maximum ?? 9),
        ]);
      case "string":
        return this.#string(schema);
      case "array": {
        const { prefixItems, items = {}, minItems = 0, maxItems = 2 } = schema;
        const length = this.#between(minItems, maxItems);
        return Array.from({ length }, (_, at) => this.next(prefixItems?.[at] ?? items, depth + 1));
      }
      case "object":
        return this.#object(schema, depth + 1);
      default:
        return random.pick(JUNK);
    }
  }

  /** An end of the range, or now and then a step beyond it, within what JavaScript holds exactly. */
  #between(min: number, max: number): number {
    const value = this.#random.pick(this.#random.oneIn(20) ? [min - 1, max + 1] : [min, max]);
    return Math.max(-Number.MAX_SAFE_INTEGER, Math.min(value, Number.MAX_SAFE_INTEGER));
  }

  #string({ format = "", pattern, minLength = 0, maxLength = 3 }: JsonSchema): string {
    const random = this.#random;
    const samples = FORMAT_SAMPLES[format];
    if (samples) return random.pick(samples);
    if (pattern !== undefined) return random.pick(WORDS);
    const length = this.#between(minLength, maxLength);
    return Array.from({ length }, () => random.pick(["a", "é", "🦀", '"', "\n"])).join("");
  }

  #object(schema: JsonSchema, depth: number): object {
    const random = this.#random;
    const entries = Object.entries(schema.properties ?? {}).filter(
      ([name]) => !random.oneIn(schema.required?.includes(name) ? 60 : 2),
    );
    const others = [...Object.values(schema.patternProperties ?? {}), schema.additionalProperties];
    const other = others.find((option) => typeof option === "object");
    if (random.oneIn(other ? 2 : 30)) entries.push([random.pick(KEYS), other ?? {}]);
    return Object.fromEntries(entries.map(([name, field]) => [name, this.next(field, depth)]));
  }
}

/** The text with one character put in, taken out or replaced. */
export function mutate(random: Random, text: string): string {
  const at = random.below(text.length + 1);
  const put = random.pick(["", ...Array.from('0012369aefgTZ.:-+@/[]%#?" \\_é\n')]);
  return text.slice(0, at) + put + text.slice(at + random.below(2));
}

/** A copy of a JSON value, with one place in it changed or left out. */
export function damage(random: Random, value: unknown): unknown {
  if (typeof value === "string" && !random.oneIn(5)) return mutate(random, value);
  const entries = typeof value === "object" && value !== null ? Object.entries(value) : [];
  if (entries.length === 0 || random.oneIn(12)) return random.pick(JUNK);
  const [chosen] = random.pick(entries);
  const changed = entries.flatMap(([key, item]): [string, unknown][] => {
    if (key !== chosen) return [[key, item]];
    return random.oneIn(8) ? [] : [[key, damage(random, item)]];
  });
  return Array.isArray(value) ? changed.map(([, item]) => item) : Object.fromEntries(changed);
}
