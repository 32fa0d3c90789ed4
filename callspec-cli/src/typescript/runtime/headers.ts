import type { HeaderRecord } from "./config.js";

/** Headers in which those that routes declare have their types. */
type HeadersWith<Declared> = Headers | [string, string][] | (Partial<Declared> & HeaderRecord);

/** Whether a client's own headers have this one. Where their type cannot tell, they are trusted. */
type Supplies<Shared, Name extends PropertyKey> = [Shared] extends [undefined]
  ? false
  : Shared extends Headers | unknown[] | Record<Name, string | number | boolean | object>
    ? true
    : string extends keyof Shared
      ? true
      : false;

/** The headers that a route requires, and that the client does not send by itself. */
type Lacking<Declared, Shared> = {
  [
    Name in keyof Declared as object extends Pick<Declared, Name>
      ? never
      : Supplies<Shared, Name> extends true
        ? never
        : Name
  ]: Declared[Name];
};

/** The last argument of a route that declares headers. It is optional once none is lacking. */
type OptionsWith<Declared, Shared, More = { signal?: AbortSignal | undefined }> =
  object extends Lacking<Declared, Shared>
    ? [options?: AbortSignal | (More & { headers?: HeadersWith<Declared> })]
    : [options: More & { headers: Lacking<Declared, Shared> & Partial<Declared> & HeaderRecord }];

export type { HeadersWith, OptionsWith };
