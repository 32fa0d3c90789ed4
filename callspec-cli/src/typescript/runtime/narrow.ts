import { field, has, isArray, isObject, resolve } from "./shape.js";
import type { ArrayShape, ObjectShape, PlainShape, Shape } from "./shape.js";

/**
 * The one shape by which to trim a value of a union. It has the fields of every variant that may
 * have been meant: to pick the first that fits would send `{ a, b }` as `{ a }`.
 */
function narrow(options: readonly Shape[], value: unknown): PlainShape {
  const all = [...flatten(options, new Set())];
  if (all.includes("unknown")) return "unknown";
  if (typeof value === "number") {
    return (["number", "integer"] as const).find((shape) => all.includes(shape)) ?? "unknown";
  }
  const compound = all.filter((shape) => typeof shape === "object");
  if (isArray(value)) return mergeArrays(compound.filter((shape) => "items" in shape));
  const objects = compound.filter((shape) => "fields" in shape);
  return isObject(value) && objects.length > 0 ? mergeObjects(objects, value) : "unknown";
}

function flatten(options: readonly Shape[], found: Set<PlainShape>): Set<PlainShape> {
  for (const shape of options.map(resolve)) {
    if (typeof shape === "object" && "anyOf" in shape) flatten(shape.anyOf, found);
    else found.add(shape);
  }
  return found;
}

function mergeArrays(arrays: readonly ArrayShape[]): PlainShape {
  if (arrays.length <= 1) return arrays[0] ?? "unknown";
  const itemAt = (at: number): Shape => ({
    anyOf: arrays.flatMap(({ prefix, items }) => prefix?.[at] ?? items ?? []),
  });
  const length = Math.max(...arrays.map(({ prefix = [] }) => prefix.length));
  return { prefix: Array.from({ length }, (_, at) => itemAt(at)), items: itemAt(length) };
}

/** The tag by which a value says that it is not this variant. */
function otherTag({ fields }: ObjectShape, value: Record<string, unknown>): string | undefined {
  for (const key in fields) {
    const shape = fields[key];
    if (typeof shape !== "object" || !("enum" in shape) || shape.enum.length > 1) continue;
    const tag = field(value, key);
    if (tag !== undefined && tag !== shape.enum[0]) return key;
  }
  return undefined;
}

function mergeObjects(objects: readonly ObjectShape[], value: Record<string, unknown>): PlainShape {
  const tags = objects.map((shape) => otherTag(shape, value));
  const meant = objects.filter((_, at) => tags[at] === undefined);
  const [first] = meant;
  if (first === undefined) return "unknown";
  // A tag that no variant has stays in, for the server to refuse.
  const strays = tags.filter((tag) => tag !== undefined).filter((tag) => !has(first.fields, tag));
  if (meant.length === 1 && strays.length === 0) return first;

  const declared = meant.map((shape) => ({ ...shape.fields, ...shape.optional }));
  const shapeAt = (key: string): Shape => ({
    anyOf: declared.flatMap((own, at) => (has(own, key) ? own[key] : meant[at]?.entries) ?? []),
  });
  const keys = [...declared.flatMap(Object.keys), ...strays];
  const fields = Object.fromEntries(keys.map((key) => [key, shapeAt(key)]));
  const entries = meant.flatMap((shape) => shape.entries ?? []);
  return entries.length > 0 ? { fields, entries: { anyOf: entries } } : { fields };
}

export { narrow };
