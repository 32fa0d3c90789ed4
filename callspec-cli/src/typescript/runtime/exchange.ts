import type { ClientConfig, HeaderList, Outcome, CallSettings } from "./config.js";
import { CallLine } from "./line.js";
import { accepts, knownFailure, readBody, readDecoded, unknownFailure } from "./reply.js";
import type { Body, ErrorSpecs, Failure } from "./reply.js";
import { addHeaders, writeBody, writeForm } from "./request.js";
import { isObject } from "./shape.js";
import type { Shape } from "./shape.js";
import { BUILTIN_ERROR, CLIENT_ERROR } from "./tables.js";
import { decode } from "./text.js";

interface Route {
  name: string;
  input: Shape;
  /** The names of the parts of an upload. */
  files?: readonly string[];
  events?: Shape;
  output: Shape;
  errors?: ErrorSpecs;
}

type AnyOutcome = Outcome<unknown, Failure>;

/** The arguments of a generated method. */
interface CallArguments {
  input: unknown;
  files?: object | undefined;
  options: AbortSignal | CallSettings | undefined;
}

/** A mistake in a test's mocks. It is the one error that a call throws, so that the test fails. */
class MockError extends Error {}

/** The steps that calls of all kinds share. */
class Exchange {
  readonly line: CallLine;
  readonly settings: CallSettings;
  readonly replyLimit: number;
  readonly #config: ClientConfig<HeaderList>;
  readonly #route: Route;
  readonly #arguments: CallArguments;
  #response: Response | undefined;

  constructor(
    config: ClientConfig<HeaderList>,
    route: Route,
    given: CallArguments,
    isLong: boolean,
  ) {
    const options = given.options ?? {};
    this.settings = "aborted" in options ? { signal: options } : options;
    const signals = [this.settings.signal, config.fetchOptions?.signal];
    const { timeout = Infinity } = config;
    // No timer takes a longer delay.
    if (!isLong && !route.files && timeout < 2 ** 31) {
      signals.push(AbortSignal.timeout(Math.max(0, Math.ceil(timeout))));
    }
    const idleTimeout = isLong ? (config.idleTimeout ?? 45_000) : undefined;
    this.line = new CallLine(
      signals.filter((signal) => signal != null),
      idleTimeout,
    );
    this.replyLimit = config.replyLimit ?? 32 * 2 ** 20;
    this.#config = config;
    this.#route = route;
    this.#arguments = given;
  }

  /** Gives the head of the reply, or the failure of an input that cannot be sent. */
  async send(): Promise<{ response: Response } | AnyOutcome> {
    const { name, input, files, events } = this.#route;
    const json = writeBody(input, this.#arguments.input);
    if (typeof json !== "string") {
      return this.failed(400, { code: BUILTIN_ERROR.VALIDATION_ERROR, data: json });
    }
    const body = files ? writeForm(json, files, this.#arguments.files) : json;

    // A browser's `fetch` refuses to run as a method of anything but the window.
    const { fetch = globalThis.fetch, baseUrl, fetchOptions } = this.#config;
    const config = this.#config;
    const shared = typeof config.headers === "function" ? config.headers() : config.headers;
    const headers = new Headers();
    addHeaders(headers, await this.line.unlessAborted(shared));
    addHeaders(headers, this.settings.headers);
    // `fetch` writes the type of a form, with its boundary.
    if (files) headers.delete("content-type");
    else if (!headers.has("content-type")) headers.set("content-type", "application/json");
    const { lastEventId } = this.settings;
    if (lastEventId) {
      // A header holds bytes, and an id is UTF-8.
      const bytes = String.fromCharCode(...new TextEncoder().encode(lastEventId));
      addHeaders(headers, { "last-event-id": bytes });
    }

    const url = `${baseUrl.replace(/\/+$/, "")}/${encodeURI(name)}`;
    const { signal } = this.line;
    const pending = fetch(url, {
      ...fetchOptions,
      method: "POST",
      redirect: "manual",
      headers,
      body,
      signal,
    });
    // Only a stream promises to begin soon, and `fetch` does not tell how far an upload has come.
    this.#response = await (events && !files ? this.line.unlessIdle(pending) : pending);
    return { response: this.#response };
  }

  /** Reads a reply that comes whole. A success must have the shape of `output`. */
  async readWhole(response: Response, output: Shape | undefined): Promise<AnyOutcome> {
    const body = await this.#readBody(response);
    if (body === undefined) return this.tooLarge(response, this.replyLimit);
    const { ok, status } = response;
    // callspec for TypeScript sends no body where a resolver returns nothing.
    const value = body.shown === "" && body.json === undefined ? null : body.json;
    if (ok && output !== undefined && accepts(output, value)) return this.succeeded(value);
    const known = ok ? undefined : knownFailure(status, body, this.#route.errors ?? {});
    return this.failed(status, known ?? unknownFailure(body, response.headers));
  }

  async #readBody(response: Response): Promise<Body | undefined> {
    // The `fetch` of React Native, for one, has no streams.
    if (typeof response.body?.getReader !== "function") {
      const text = await response.text();
      return text.length > this.replyLimit ? undefined : readBody(text);
    }
    const chunks = await this.line.readAll(response, this.replyLimit);
    return chunks && readDecoded(decode(chunks), response.ok);
  }

  succeeded(value: unknown): AnyOutcome {
    return this.withHeaders({ ok: true, value });
  }

  failed(status: number, failure: Failure): AnyOutcome {
    return this.withHeaders({ ok: false, status, ...failure });
  }

  tooLarge({ status, headers }: Response, limit: number): AnyOutcome {
    const shown = `over the limit of ${String(limit)} bytes`;
    return this.failed(status, unknownFailure({ shown }, headers));
  }

  /** The result of a call that `error` has cut short. */
  broken(error: unknown): AnyOutcome {
    if (error instanceof MockError) throw error;
    return this.failed(0, { code: CLIENT_ERROR.NETWORK_ERROR, data: describe(error) });
  }

  withHeaders<Result extends object>(result: Result): Result {
    const value = this.#response?.headers;
    return value ? Object.defineProperty(result, "headers", { value }) : result;
  }
}

function describe(error: unknown): { message: string; name?: string } {
  if (!isObject(error)) return { message: String(error) };
  const { message, name, cause } = error;
  // Node says no more than "fetch failed", and keeps the reason in `cause`.
  const texts = [message, isObject(cause) ? cause["message"] : undefined];
  const text = texts.filter((part) => typeof part === "string" && part !== "").join(": ");
  return { message: text || "the request failed", ...(typeof name === "string" && { name }) };
}

export { Exchange, MockError };
export type { AnyOutcome, CallArguments, Route };
