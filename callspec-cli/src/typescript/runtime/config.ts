/** The value of a call, or one of its failures. */
export type Outcome<Value, Failures> = (
  { ok: true; value: Value } | ({ ok: false; status: number } & Failures)
) & {
  /** The reply's headers, if a reply came. They are not enumerable, so no log or copy has them. */
  readonly headers?: Headers;
};

type HeaderItem = string | number | boolean;

/** A header that is null or undefined is not sent. */
type HeaderRecord = Readonly<Record<string, HeaderItem | readonly HeaderItem[] | null | undefined>>;

type HeaderList = RequestInit["headers"] | HeaderRecord;

export interface ClientConfig<Shared = RequestInit["headers"]> {
  /** Where the routes are mounted, such as `https://example.com/v1`, or `/v1` in a browser. */
  baseUrl: string;
  /** Sent with every call. A function is asked each time, so that it can refresh a token. */
  headers?: Shared | (() => Shared | Promise<Shared>);
  /** Used in place of the global `fetch`. */
  fetch?: ((url: string, init: RequestInit) => Promise<Response>) | undefined;
  /** Passed on to `fetch`: `credentials`, for one. */
  fetchOptions?: Omit<RequestInit, "method" | "body" | "headers" | "redirect"> | undefined;
  /** How many milliseconds a call with no stream or file may take. There is no limit by default. */
  timeout?: number | undefined;
  /** The most bytes of a reply, or of one event of a stream. 32 MiB by default. */
  replyLimit?: number | undefined;
  /** The most bytes of a download. 1 GiB by default. */
  downloadLimit?: number | undefined;
  /** For how many milliseconds a stream or a download may be silent. 45,000 by default. */
  idleTimeout?: number | undefined;
}

/** What one call may be given: an abort signal, alone or with headers. */
export type CallOptions =
  AbortSignal | { signal?: AbortSignal | undefined; headers?: RequestInit["headers"] };

/** The settings of a call of any kind. */
interface CallSettings {
  signal?: AbortSignal | undefined;
  headers?: HeaderList;
  lastEventId?: string | undefined;
}

/** Lets a method be passed on by itself, as in `const { me } = api`. Subclasses still override. */
function bindMethods(client: object, prototype: object): void {
  const methods = Object.getPrototypeOf(client) as Record<string, (...all: unknown[]) => unknown>;
  for (const name of Object.getOwnPropertyNames(prototype)) {
    if (name === "constructor") continue;
    const value = (...all: unknown[]): unknown => methods[name]?.apply(client, all);
    Object.defineProperty(client, name, { value, writable: true, configurable: true });
  }
}

export { bindMethods };
export type { HeaderList, HeaderRecord, CallSettings };
