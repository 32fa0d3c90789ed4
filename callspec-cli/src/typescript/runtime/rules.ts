import * as z from "zod";
import { FORMATS } from "./formats.js";
import { built } from "./on-demand.js";
import { isObject } from "./shape.js";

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
