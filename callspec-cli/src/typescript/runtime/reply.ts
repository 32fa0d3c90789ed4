import { fits, has, isObject } from "./shape.js";
import type { Shape } from "./shape.js";
import { BUILTIN_ERROR, BUILTINS, BY_PHRASE, BY_STATUS, CLIENT_ERROR } from "./tables.js";
import type { CommonFailure } from "./tables.js";
import type { Decoded } from "./text.js";
import type * as z from "zod";

/** What one error code carries. */
interface ErrorSpec {
  data?: Shape | z.ZodType;
  /** True unless it is stated, where there is `data`. */
  dataRequired?: boolean;
}

type ErrorSpecs = Readonly<Record<string, ErrorSpec>>;

interface Failure {
  code: string;
  data?: unknown;
}

interface Body {
  /** The JSON value, if the body is one. */
  json?: unknown;
  /** What an operator is shown: the JSON value if that is faithful, and otherwise the text. */
  shown: unknown;
}

// Written out, the digits let the engine skip ahead: `\d{16}` takes ten times as long.
const LONG_INTEGER = /(?:^|[\s:,[-])\d\d\d\d\d\d\d\d\d\d\d\d\d\d\d\d/;
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|\d[\d.eE+-]*/g;

/** Parses a body. An integer that would be rounded is read as infinity, which fits no shape. */
function readBody(text: string): Body {
  try {
    const json: unknown = JSON.parse(text);
    if (!LONG_INTEGER.test(text)) return { json, shown: json };
    const marked = text.replace(STRING_OR_NUMBER, (token) =>
      /^\d{16,}$/.test(token) && String(Number(token)) !== token ? "1e999" : token,
    );
    return marked === text ? { json, shown: json } : { json: JSON.parse(marked), shown: text };
  } catch {
    return { shown: text };
  }
}

/** A success must be UTF-8, or its value would be another. A failure's code is worth having anyway. */
function readDecoded({ text, isExact }: Decoded, isSuccess: boolean): Body {
  return isExact || !isSuccess ? readBody(text) : { shown: text };
}

function accepts(shape: Shape | z.ZodType, value: unknown): boolean {
  try {
    const isZod = typeof shape === "object" && "safeParse" in shape;
    return isZod ? shape.safeParse(value).success : fits(shape, value);
  } catch {
    // The value is nested more deeply than the stack allows.
    return false;
  }
}

function needsData({ data, dataRequired = true }: ErrorSpec): boolean {
  return data !== undefined && dataRequired;
}

function readEnvelope(
  envelope: Record<string, unknown>,
  declared: ErrorSpecs,
): Failure | undefined {
  const code = envelope["error"];
  if (typeof code !== "string") return undefined;
  const data = envelope[code === BUILTIN_ERROR.VALIDATION_ERROR ? "errors" : "data"];
  const isBuiltin = has(BUILTINS, code);
  // A server on callspec for TypeScript may give a builtin's code data of its own.
  const own = has(declared, code) ? declared[code] : undefined;
  const spec = isBuiltin && own?.data === undefined ? BUILTINS[code] : own;
  if (spec === undefined) return undefined;
  if (spec.data === undefined) return { code };
  if (data !== undefined && accepts(spec.data, data)) return { code, data };
  return !needsData(spec) && (data === undefined || isBuiltin) ? { code } : undefined;
}

function squeeze(text: string): string {
  return text.replace(/[\s_-]+/g, "").toLowerCase();
}

/** Finds a code in what a proxy, or anything else that knows no envelope, has answered. */
function guessCode(status: number, text: string, declared: ErrorSpecs): string | undefined {
  const phrase = text
    .replace(/<[^<>]*>/g, " ")
    .replace(/\s+/g, " ")
    .trim()
    .toLowerCase();
  const exact = has(BY_PHRASE, phrase) ? BY_PHRASE[phrase] : BY_STATUS[status];
  if (exact !== undefined) return exact;

  const loose = squeeze(phrase);
  const codes = [...Object.entries(BUILTINS), ...Object.entries(declared)]
    .filter(([code, spec]) => !needsData(spec) && code !== BUILTIN_ERROR.INTERNAL_ERROR)
    .map(([code]) => [code, code] as const);
  return [...Object.entries(BY_PHRASE), ...codes].find(([key]) => squeeze(key) === loose)?.[1];
}

function knownFailure(status: number, body: Body, declared: ErrorSpecs): Failure | undefined {
  const { json = body.shown } = body;
  if (isObject(json) && typeof json["error"] === "string") return readEnvelope(json, declared);
  const text = isObject(json) ? json["message"] : json;
  const code = guessCode(status, typeof text === "string" ? text : "", declared);
  return code === undefined ? undefined : { code };
}

function unknownFailure({ shown }: Body, source: Headers | undefined): Failure {
  const code = CLIENT_ERROR.UNKNOWN_ERROR;
  if (source === undefined) return { code, data: { body: shown } };
  const headers: Record<string, string> = {};
  source.forEach((value, name) => {
    headers[name] = value;
  });
  return { code, data: { body: shown, headers } };
}

/** Error codes that a foreign route may send, each with a zod schema for its data if it has any. */
export type DomainErrors = Readonly<Record<string, { data?: z.ZodType; dataRequired?: boolean }>>;

type DomainFailure<Errors extends DomainErrors> = {
  [Code in keyof Errors]: Errors[Code] extends { data: infer Data }
    ? Errors[Code] extends { dataRequired: false }
      ? { code: Code; data?: z.input<Data> }
      : { code: Code; data: z.input<Data> }
    : { code: Code };
}[keyof Errors];

/**
 * Reads the error response of a route that is not in the contract, by the same steps as the
 * client's own. `body` is the response's text, or the JSON value that it was parsed into.
 */
export function normalizeClientErrorBody<const Errors extends DomainErrors = never>(
  status: number,
  body: unknown,
  options: { domainErrors?: Errors; responseHeaders?: Headers } = {},
): CommonFailure | DomainFailure<Errors> {
  const read = typeof body === "string" ? readBody(body) : { json: body, shown: body };
  const known = knownFailure(status, read, options.domainErrors ?? {});
  return (known ?? unknownFailure(read, options.responseHeaders)) as CommonFailure;
}

export { accepts, knownFailure, readBody, readDecoded, readEnvelope, unknownFailure };
export type { Body, ErrorSpecs, Failure };
