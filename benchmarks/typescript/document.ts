// A contract of any size, in which each route has types of its own.

const text = { type: "string" };
const count = { type: "integer", format: "uint32", minimum: 0, maximum: 4294967295 };

function struct(title: string, properties: object, closed: boolean): object {
  const rest = closed ? { additionalProperties: false } : {};
  return { title, type: "object", properties, required: Object.keys(properties), ...rest };
}

function item(title: string, closed: boolean): object {
  const fields = {
    id: count,
    email: { type: "string", format: "email" },
    name: { type: "string", minLength: 1, maxLength: 64, description: "Shown to others." },
    note: { type: ["string", "null"] },
    price: { type: "number", format: "double" },
    state: { title: "State", type: "string", enum: ["open", "paid", "sent"] },
  };
  return struct(title, fields, closed);
}

export function document(size: number): object {
  const routes = Array.from({ length: size }, (_, index) => {
    const name = `route${index}`;
    const batch = (closed: boolean): object =>
      struct(
        `Batch${index}`,
        { items: { type: "array", items: item(`Item${index}`, closed) } },
        closed,
      );
    const errors = {
      [`TAKEN_${index}`]: { status: 409, data: struct(`Taken${index}`, { by: text }, false) },
      LOCKED: { status: 423 },
    };
    const route = { name, path: `/v1/${name}`, method: "POST", auth: "bearer", summary: "Save" };
    return [name, { ...route, input: batch(true), output: batch(false), errors }] as const;
  });
  const info = { title: "Benchmark", version: "1" };
  return { callspec: "2.0", info, routes: Object.fromEntries(routes) };
}

export function batch(length: number): object {
  const items = Array.from({ length }, (_, id) => ({
    id,
    email: `user${id}@example.com`,
    name: `User ${id}`,
    note: id % 2 === 0 ? null : "fragile",
    price: id * 1.25,
    state: "open",
  }));
  return { items };
}
