import { accepts, knownFailure, readBody, unknownFailure } from "./reply.js";
import type { ErrorSpecs, Failure } from "./reply.js";
import { writeBody } from "./request.js";
import { isObject } from "./shape.js";
import type { Shape } from "./shape.js";
import { BUILTIN_ERROR, CLIENT_ERROR } from "./tables.js";

/** The value of a call, or one of its failures. */
export type Outcome<Value, Failures> =
  { ok: true; value: Value } | ({ ok: false; status: number } & Failures);

type HeaderList = RequestInit["headers"];

export interface ClientConfig {
  /** Where the routes are mounted, such as `https://example.com/v1`, or `/v1` in a browser. */
  baseUrl: string;
  /** Sent with every call. A function is asked each time, so that it can refresh a token. */
  headers?: HeaderList | (() => HeaderList | Promise<HeaderList>);
  /** Used in place of the global `fetch`. */
  fetch?: ((url: string, init: RequestInit) => Promise<Response>) | undefined;
  /** Passed on to `fetch`: `credentials`, for one. */
  fetchOptions?: Omit<RequestInit, "method" | "body" | "headers" | "redirect"> | undefined;
}

/** What one call may be given: an abort signal, alone or with headers. */
export type CallOptions = AbortSignal | { signal?: AbortSignal | undefined; headers?: HeaderList };

interface Route {
  name: string;
  input: Shape;
  output: Shape;
  errors?: ErrorSpecs;
}

/** Makes one call, and never throws. The generated methods pair each route with its result type. */
async function call<Result>(
  config: ClientConfig,
  route: Route,
  input: unknown,
  options: CallOptions | undefined,
): Promise<Result> {
  const request = writeBody(route.input, input);
  if (typeof request !== "string") {
    return failed(400, { code: BUILTIN_ERROR.VALIDATION_ERROR, data: request }) as Result;
  }
  let response: Response;
  let text: string;
  try {
    response = await send(config, route.name, request, options ?? {});
    text = await response.text();
  } catch (error) {
    return failed(0, { code: CLIENT_ERROR.NETWORK_ERROR, data: describe(error) }) as Result;
  }
  const { ok, status } = response;
  const body = readBody(text);
  if (ok && accepts(route.output, body.json)) return { ok, value: body.json } as Result;
  const known = ok ? undefined : knownFailure(status, body, route.errors ?? {});
  return failed(status, known ?? unknownFailure(body, response.headers)) as Result;
}

function failed(status: number, failure: Failure): Outcome<never, Failure> {
  return { ok: false, status, ...failure };
}

async function send(
  config: ClientConfig,
  name: string,
  body: string,
  options: CallOptions,
): Promise<Response> {
  const own = "aborted" in options ? { signal: options } : options;
  const signals = [own.signal, config.fetchOptions?.signal].filter((signal) => signal != null);
  const signal = signals.length > 1 ? AbortSignal.any(signals) : (signals[0] ?? null);

  const shared = typeof config.headers === "function" ? config.headers() : config.headers;
  const headers = new Headers(await unlessAborted(shared, signal));
  if (own.headers !== undefined) {
    new Headers(own.headers).forEach((value, key) => {
      headers.set(key, value);
    });
  }
  if (!headers.has("content-type")) headers.set("content-type", "application/json");

  // A browser's `fetch` refuses to run as a method of anything but the window.
  const { fetch = globalThis.fetch, baseUrl, fetchOptions } = config;
  const url = `${baseUrl.replace(/\/+$/, "")}/${encodeURI(name)}`;
  return fetch(url, { ...fetchOptions, method: "POST", redirect: "manual", headers, body, signal });
}

/** Lets a signal end a call that is still waiting for its token. */
function unlessAborted<T>(pending: T | Promise<T>, signal: AbortSignal | null): T | Promise<T> {
  if (signal === null || !(pending instanceof Promise)) return pending;
  return new Promise((settle, reject) => {
    const abort = (): void => {
      reject(signal.reason as Error);
    };
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort);
    void pending.then(settle, reject).finally(() => {
      signal.removeEventListener("abort", abort);
    });
  });
}

function describe(error: unknown): { message: string; name?: string } {
  if (!isObject(error)) return { message: String(error) };
  const { message, name, cause } = error;
  // Node says no more than "fetch failed", and keeps the reason in `cause`.
  const texts = [message, isObject(cause) ? cause["message"] : undefined];
  const text = texts.filter((part) => typeof part === "string" && part !== "").join(": ");
  return { message: text || "the request failed", ...(typeof name === "string" && { name }) };
}

export { call };
export type { Route };
