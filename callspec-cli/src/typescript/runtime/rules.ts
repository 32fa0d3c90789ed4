import * as z from "zod";
import { RELATIONS, readExact } from "./decimal.js";
import { FORMATS } from "./formats.js";
import { built } from "./on-demand.js";
import { field, isObject } from "./shape.js";

/** Equal for equal JSON values, whatever the order of their keys. */
function canonical(value: unknown): string {
  return JSON.stringify(value, (_key, item: unknown) =>
    isObject(item)
      ? Object.fromEntries(Object.entries(item).sort(([a], [b]) => (a < b ? -1 : 1)))
      : item,
  );
}

/** The rules of JSON Schema that zod lacks, or has with another meaning. */
const rule = {
  format(name: keyof typeof FORMATS): z.core.$ZodCheck<string> {
    const [test, noun] = FORMATS[name];
    return z.refine(test, `must be ${noun}`);
  },

  /** A pattern that JavaScript cannot compile matches anything, and is left to the server. */
  pattern(source: string): RegExp {
    // The server also takes leading flags, and a backslash before any punctuation.
    const [, flags = "", rest = ""] = /^(?:\(\?([ims]+)\))?(.*)$/s.exec(source) ?? [];
    const portable = rest.replace(/\\(.)/gs, (escape, char: string) =>
      /[ !"#%&',:;=@_`~-]/.test(char) ? `\\x${char.charCodeAt(0).toString(16)}` : escape,
    );
    try {
      return new RegExp(portable, `${flags}u`);
    } catch {
      return /(?:)/;
    }
  },

  /** Text that is no number is left to the field's pattern. */
  decimal(relation: keyof typeof RELATIONS, bound: string): z.core.$ZodCheck<string> {
    const [holds, words] = RELATIONS[relation];
    const exactBound = readExact(bound);
    return z.refine<string>((text) => {
      const value = readExact(text);
      return value === undefined || exactBound === undefined || holds(value, exactBound);
    }, `must be ${words} ${bound}`);
  },

  /** An `f32` holds 1e-50 as 0, which is not greater than 0. */
  apartAsFloat(bound: number): z.core.$ZodCheck<number> {
    const isApart = (value: number): boolean =>
      value === bound || Math.fround(value) !== Math.fround(bound);
    return z.refine(isApart, `is too close to ${String(bound)}`);
  },

  /** Unicode's white space, as in Rust. JavaScript's own `trim` has another list. */
  trim(): z.core.$ZodCheck<string> {
    return z.overwrite((text) => /\P{White_Space}(?:.*\P{White_Space})?/su.exec(text)?.[0] ?? "");
  },

  /** Replaces the message of each issue of the value, or of its items, unless the value is absent. */
  message(message: string): z.core.$ZodCheck<unknown> {
    const check = z.check((payload) => {
      for (const issue of payload.issues) {
        const isOwn = (issue.path ?? []).every((step) => typeof step === "number");
        if (isOwn) Object.assign(issue, { message });
      }
    });
    // zod would skip the check after a value of the wrong type.
    check._zod.def.when = ({ value }) => value !== undefined;
    return check;
  },

  /** With the field `key`, each of `others` is required. */
  needs(key: string, others: readonly string[]): z.core.$ZodCheck<object> {
    return z.superRefine<object>((object, context) => {
      const lacks = (name: string): boolean =>
        field(object as Record<string, unknown>, name) === undefined;
      for (const other of lacks(key) ? [] : others.filter(lacks)) {
        context.addIssue({ code: "custom", path: [other], message: "is required" });
      }
    });
  },

  unique(): z.core.$ZodCheck<readonly unknown[]> {
    return z.refine<readonly unknown[]>(
      (items) => new Set(items.map(canonical)).size === items.length,
      "must not hold the same item twice",
    );
  },

  /** Holds each key to a schema, apart from the declared `fields`. */
  keys(schema: z.ZodType, fields: readonly string[] = []): z.core.$ZodCheck<object> {
    return z.superRefine<object>((object, context) => {
      for (const key of Object.keys(object)) {
        if (fields.includes(key) || schema.safeParse(key).success) continue;
        context.addIssue({ code: "custom", path: [key], message: "is not a valid key" });
      }
    });
  },

  entryCount(min: number, max = Infinity): z.core.$ZodCheck<object> {
    return z.superRefine<object>((object, context) => {
      const count = Object.values(object).filter((value) => value !== undefined).length;
      if (count < min) context.addIssue(`must have at least ${String(min)} entries`);
      if (count > max) context.addIssue(`must have at most ${String(max)} entries`);
    });
  },

  /** For an optional field such as `constructor`, which zod would find on every object. */
  own<Schema extends z.ZodType>(
    schema: Schema,
  ): z.ZodOptional<z.ZodType<z.output<Schema>, z.input<Schema>>> {
    const own = (value: unknown): unknown => (typeof value === "function" ? undefined : value);
    return z.preprocess(own, schema.optional()).optional() as never;
  },

  recursive<Schema extends z.ZodType>(build: () => Schema): z.ZodLazy<Schema> {
    return z.lazy(() => built(build));
  },
};

export { rule };
