/**
 * The form of a value, without its lengths, patterns, formats and ranges. Replies are held to no
 * more than this, so that an old stored value cannot turn a success into a failure.
 */
type Shape = PlainShape | (() => Shape);

type PlainShape =
  | "unknown"
  | "null"
  | "boolean"
  | "integer"
  | "number"
  | "string"
  | { enum: readonly unknown[] }
  | { anyOf: readonly Shape[] }
  | ArrayShape
  | ObjectShape;

interface ArrayShape {
  /** The leading items of a tuple, of which the first `required` must be there. */
  prefix?: readonly Shape[];
  required?: number;
  items: Shape | null;
}

interface ObjectShape {
  fields: Readonly<Record<string, Shape>>;
  optional?: Readonly<Record<string, Shape>>;
  /** The values of all other keys, for a map. */
  entries?: Shape;
}

function resolve(shape: Shape): PlainShape {
  return typeof shape === "function" ? resolve(shape()) : shape;
}

function isArray(value: unknown): value is readonly unknown[] {
  return Array.isArray(value);
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !isArray(value);
}

function has(object: object | undefined, key: string): boolean {
  return object !== undefined && Object.prototype.hasOwnProperty.call(object, key);
}

/** Sees a getter of a class, but not the `constructor` or `__proto__` that every object has. */
function field(object: Record<string, unknown>, key: string): unknown {
  const value = object[key];
  const inherited = (typeof value === "function" || key === "__proto__") && !has(object, key);
  return inherited ? undefined : value;
}

function isEntry(shape: ObjectShape, key: string): boolean {
  return !has(shape.fields, key) && !has(shape.optional, key);
}

/** A look at the outside of an object or array, which tells the variants of most unions apart. */
function resembles(lazy: Shape, value: object): boolean {
  const shape = resolve(lazy);
  if (typeof shape === "string" || "enum" in shape) return shape === "unknown";
  if ("anyOf" in shape) return shape.anyOf.some((option) => resembles(option, value));
  if ("items" in shape) return isArray(value);
  if (!isObject(value)) return false;
  for (const key in shape.fields) {
    const inner = shape.fields[key];
    const item = field(value, key);
    if (item === undefined) return false;
    if (typeof inner === "object" && "enum" in inner && !inner.enum.includes(item)) return false;
  }
  return true;
}

/** Whether a value has the shape. Fields that the shape does not know are ignored. */
function fits(shape: Shape | null | undefined, value: unknown): boolean {
  if (typeof shape === "string") return fitsScalar(shape, value);
  if (shape === null || shape === undefined) return false;
  if (typeof shape === "function") return fits(shape(), value);
  if (typeof value === "object" && value !== null) {
    if ("fields" in shape)
      return !isArray(value) && fitsObject(shape, value as Record<string, unknown>);
    if ("items" in shape) return isArray(value) && fitsArray(shape, value);
    return "anyOf" in shape && fitsUnion(shape.anyOf, value);
  }
  if ("enum" in shape) return shape.enum.includes(value);
  if ("anyOf" in shape) for (const option of shape.anyOf) if (fits(option, value)) return true;
  return false;
}

function fitsScalar(shape: Extract<PlainShape, string>, value: unknown): boolean {
  switch (shape) {
    case "string":
      return typeof value === "string";
    case "integer":
      return Number.isSafeInteger(value);
    case "number":
      return Number.isFinite(value);
    case "boolean":
      return typeof value === "boolean";
    case "null":
      return value === null;
    case "unknown":
      if (typeof value === "number") return Number.isFinite(value);
      if (typeof value !== "object" || value === null) return value !== undefined;
      return Object.values(value).every((item) => item === undefined || fits(shape, item));
  }
}

function fitsUnion(options: readonly Shape[], value: object): boolean {
  // Going deep into variants that their tags rule out would take exponential time.
  const likely = options.filter((option) => resembles(option, value));
  // A number that is too large for one variant must not pass as another's unknown field.
  if (likely.length > 1 && !fits("unknown", value)) return false;
  return likely.some((option) => fits(option, value));
}

function fitsArray(
  { prefix, required = 0, items }: ArrayShape,
  value: readonly unknown[],
): boolean {
  return value.length >= required && value.every((item, at) => fits(prefix?.[at] ?? items, item));
}

function fitsObject(shape: ObjectShape, value: Record<string, unknown>): boolean {
  const { fields, optional, entries } = shape;
  for (const key in fields) {
    if (!fits(fields[key], field(value, key))) return false;
  }
  for (const key in optional) {
    const item = field(value, key);
    if (item !== undefined && !fits(optional[key], item)) return false;
  }
  if (entries === undefined) return true;
  return Object.keys(value).every((key) => !isEntry(shape, key) || fits(entries, value[key]));
}

export { field, fits, has, isArray, isEntry, isObject, resolve };
export type { ArrayShape, ObjectShape, PlainShape, Shape };
