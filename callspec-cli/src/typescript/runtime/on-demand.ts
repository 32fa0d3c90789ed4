import type * as z from "zod";

type Built<Builders extends Record<string, () => z.ZodType>> = {
  readonly [Name in keyof Builders]: ReturnType<Builders[Name]>;
};

const builtSchemas = /* @__PURE__ */ new Map<() => z.ZodType, z.ZodType>();

function built<Schema extends z.ZodType>(build: () => Schema): Schema {
  if (!builtSchemas.has(build)) builtSchemas.set(build, build());
  return builtSchemas.get(build) as Schema;
}

/** Builds each schema when it is first used, so that loading a large client costs nothing. */
function onDemand<Builders extends Record<string, () => z.ZodType>>(
  all: Builders,
): Built<Builders> {
  const lazy = {};
  for (const [name, build] of Object.entries(all)) {
    Object.defineProperty(lazy, name, { enumerable: true, get: () => built(build) });
  }
  return lazy as Built<Builders>;
}

export { built, onDemand };
