/** Not `() => z.ZodType`: proving that of each builder would double the time of a type check. */
type Builders = Record<string, () => unknown>;

type Built<All extends Builders> = { readonly [Name in keyof All]: ReturnType<All[Name]> };

const builtSchemas = /* @__PURE__ */ new Map<() => unknown, unknown>();

function built<Schema>(build: () => Schema): Schema {
  if (!builtSchemas.has(build)) builtSchemas.set(build, build());
  return builtSchemas.get(build) as Schema;
}

/** Builds each schema when it is first used, so that a large client loads quickly. */
function onDemand<All extends Builders>(all: All): Built<All> {
  const lazy = {};
  for (const [name, build] of Object.entries(all)) {
    Object.defineProperty(lazy, name, { enumerable: true, get: () => built(build) });
  }
  return lazy as Built<All>;
}

export { built, onDemand };
