import type { HeaderList } from "./config.js";
import { narrow } from "./narrow.js";
import { field, isArray, isEntry, isObject, resolve } from "./shape.js";
import type { ObjectShape, PlainShape, Shape } from "./shape.js";

/** A value that JSON would change on its way to the server. */
interface Fault {
  /** From the value outwards, as it is only worth building once there is a fault. */
  path: (string | number)[];
  message: string;
}

/** The text of a request, or the fields that keep it from being sent. */
function writeBody(shape: Shape, input: unknown): string | Record<string, string> {
  const faults: Fault[] = [];
  try {
    const trimmed = trim(shape, input === undefined ? {} : input, faults);
    if (faults.length === 0) return JSON.stringify(trimmed);
  } catch {
    return { root: "cannot be written as JSON" };
  }
  return Object.fromEntries(
    faults.map(({ path, message }) => [path.reverse().join(".") || "root", message]),
  );
}

/** Most values are of these kinds, which need no look at their shape. */
function isSentAsIs(value: unknown): boolean {
  if (typeof value === "number") return Math.abs(value) <= Number.MAX_SAFE_INTEGER;
  return typeof value === "string" || typeof value === "boolean" || value === null;
}

/**
 * Copies an input without the fields that its type does not have. A value of the wrong type is
 * kept, so that the server can name it along with every other bad field.
 */
function trim(lazy: Shape, value: unknown, faults: Fault[]): unknown {
  let shape = resolve(lazy);
  if (typeof shape === "object" && "anyOf" in shape) shape = narrow(shape.anyOf, value);
  if (isArray(value)) {
    const array = typeof shape === "object" && "items" in shape ? shape : undefined;
    if (array?.items && !array.prefix && areRowsOf(resolve(array.items), value)) return value;
    return value.map((item, at) =>
      trimAt(at, array?.prefix?.[at] ?? array?.items ?? "unknown", item, faults),
    );
  }
  if (isObject(value)) {
    if (typeof shape === "object" && "fields" in shape) return trimObject(shape, value, faults);
    if (typeof value["toJSON"] === "function") return value;
    return trimObject({ fields: {}, entries: "unknown" }, value, faults);
  }
  const message = numberFault(shape, value);
  if (message !== undefined) faults.push({ path: [], message });
  return value;
}

function trimAt(key: string | number, shape: Shape, value: unknown, faults: Fault[]): unknown {
  if (isSentAsIs(value)) return value;
  const known = faults.length;
  const trimmed = trim(shape, value, faults);
  for (let at = known; at < faults.length; at++) faults[at]?.path.push(key);
  return trimmed;
}

/** Most of a large input is lists of plain rows with known fields, and those need no copy. */
function areRowsOf(shape: PlainShape, rows: readonly unknown[]): boolean {
  if (typeof shape !== "object" || !("fields" in shape)) return false;
  // Rows tend to have their keys in one order, so each is looked up only once.
  const known: string[] = [];
  for (const row of rows) {
    if (!isObject(row) || Object.getPrototypeOf(row) !== Object.prototype) return false;
    let at = 0;
    for (const key in row) {
      if (!isSentAsIs(row[key]) || (known[at] !== key && isEntry(shape, key))) return false;
      known[at++] = key;
    }
  }
  return true;
}

function trimObject(shape: ObjectShape, value: Record<string, unknown>, faults: Fault[]): object {
  const { fields, optional, entries } = shape;
  const copy: Record<string, unknown> = {};
  for (const key in fields) copyField(value, copy, key, fields[key], faults);
  for (const key in optional) copyField(value, copy, key, optional[key], faults);
  if (entries !== undefined) {
    for (const key of Object.keys(value)) {
      if (isEntry(shape, key)) copyField(value, copy, key, entries, faults);
    }
  }
  return copy;
}

function copyField(
  from: Record<string, unknown>,
  to: Record<string, unknown>,
  key: string,
  shape: Shape | undefined,
  faults: Fault[],
): void {
  const item = field(from, key);
  if (item === undefined || shape === undefined) return;
  const value = trimAt(key, shape, item, faults);
  if (key === "__proto__") Object.defineProperty(to, key, { value, enumerable: true });
  else to[key] = value;
}

function numberFault(shape: Shape, value: unknown): string | undefined {
  if (typeof value === "bigint") return "must be a number, not a bigint";
  if (typeof value !== "number") return undefined;
  // JSON has no such numbers: they would arrive as null.
  if (!Number.isFinite(value)) return "must be a finite number";
  const size = Math.abs(value);
  if (size <= Number.MAX_SAFE_INTEGER || shape === "number") return undefined;
  // Where any JSON is allowed, the server takes what is beyond 64 bits for the float that it is.
  return shape === "integer" || size <= 2 ** 64 ? "is too large to be sent exactly" : undefined;
}

/** An upload: the JSON, and then each file in a part of its parameter's name. */
function writeForm(json: string, names: readonly string[], files: object = {}): FormData {
  const form = new FormData();
  form.append("input", json);
  for (const name of names) {
    const given = (field(files as Record<string, unknown>, name) ?? []) as Blob | ArrayLike<Blob>;
    for (const file of "length" in given ? Array.from(given) : [given]) form.append(name, file);
  }
  return form;
}

/** Sets each of `given`, in place of any earlier header of its name. */
function addHeaders(headers: Headers, given: HeaderList | null): void {
  if (given == null) return;
  // A list of pairs may repeat a name.
  const seen = Symbol.iterator in given ? new Headers() : undefined;
  const pairs = seen
    ? (given as Iterable<[string, string]>)
    : Object.entries<unknown>(given as Record<string, unknown>);
  for (const [name, value] of pairs) {
    if (value == null) continue;
    if (isArray(value) && value.some((item) => String(item).includes(","))) {
      throw new TypeError(`an item of the header \`${name}\` has a comma, and would arrive as two`);
    }
    try {
      const text = [value].flat().map(String).join(",");
      seen?.append(name, text);
      headers.set(name, seen?.get(name) ?? text);
    } catch {
      // The platform's own message would quote the value, which may be a token.
      throw new TypeError(`the header \`${name}\` has a character that HTTP cannot carry`);
    }
  }
}

export { addHeaders, writeBody, writeForm };
