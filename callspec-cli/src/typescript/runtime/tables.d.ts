// What `tables.rs` prints from the tables of the Rust crate. These declarations are not part of a
// client: they let the files beside them be linted and type-checked by themselves.

import type { ErrorSpecs } from "./reply.js";

export declare const BUILTIN_ERROR: Readonly<Record<"VALIDATION_ERROR" | "INTERNAL_ERROR", string>>;
export declare const CLIENT_ERROR: Readonly<Record<"NETWORK_ERROR" | "UNKNOWN_ERROR", string>>;
export declare const BUILTINS: ErrorSpecs;
export declare const BY_PHRASE: Readonly<Record<string, string>>;
export declare const BY_STATUS: Readonly<Record<number, string>>;

export interface CommonFailure {
  code: "UNAUTHORIZED" | "FORBIDDEN";
}
