import { MockError } from "./exchange.js";
import { CallLine } from "./line.js";
import { BUILTIN_ERROR, CLIENT_ERROR } from "./tables.js";

/** What a mock is told of a call, beside its input. */
export interface MockRequest {
  headers: Headers;
  /** The files of an upload, by the names of their parts. */
  files: Record<string, globalThis.File[]>;
}

/** A result or a step, in which a failure may leave out its status. */
type Mocked<Result> = Result extends { ok: false }
  ? Omit<Result, "status"> & { status?: number }
  : Result;

export type MockHandler<Input, Result> = (
  input: Input,
  request: MockRequest,
) => Mocked<Result> | Promise<Mocked<Result>>;

export type MockStreamHandler<Input, AnyStep> = (
  input: Input,
  request: MockRequest,
) => Iterable<Mocked<AnyStep>> | AsyncIterable<Mocked<AnyStep>>;

type Statuses = Readonly<Record<string, number>>;

/** A route's method, how it answers, and the status of each of its own codes. */
type MockedRoute = readonly [method: string, kind: "call" | "stream" | "download", Statuses];

/** Any step or result that a handler gives. */
interface MockAnswer {
  done?: boolean;
  event?: unknown;
  id?: string;
  ok?: boolean;
  value?: unknown;
  code?: string;
  status?: number;
  data?: unknown;
  headers?: Headers;
}

type MockSteps = Iterable<MockAnswer> | AsyncIterable<MockAnswer>;

/** A `fetch` that writes what the handlers give as a server would, for the client to read. */
function serveMocks(
  handlers: object,
  builtins: Statuses,
  routes: Readonly<Record<string, MockedRoute>>,
): (url: string, init: RequestInit) => Promise<Response> {
  return async (url, init) => {
    const name = decodeURI(url.slice(url.lastIndexOf("/") + 1));
    const [method = name, kind, own] = new Map(Object.entries(routes)).get(name) ?? [];
    const handler = (handlers as Record<string, unknown>)[method];
    if (typeof handler !== "function") throw new MockError(`\`${method}\` has no mock`);
    const blame = (cause: unknown): MockError =>
      Object.assign(new MockError(`the mock of \`${method}\` threw ${String(cause)}`), { cause });

    const run = async (): Promise<unknown> => {
      try {
        return await (handler as (...all: unknown[]) => unknown)(...readMockRequest(init));
      } catch (error) {
        throw blame(error);
      }
    };
    const answer = await new CallLine(init.signal ? [init.signal] : [], undefined).unlessAborted(
      run(),
    );
    const statuses = { ...builtins, ...own };
    if (kind === "stream") return mockStream(answer as MockSteps, statuses, blame);
    return mockReply(answer as MockAnswer, statuses, kind === "download");
  };
}

function readMockRequest({ body, headers }: RequestInit): [unknown, MockRequest] {
  const request: MockRequest = { headers: new Headers(headers), files: {} };
  let json = body as string;
  if (body instanceof FormData) {
    body.forEach((part, name) => {
      if (typeof part === "string") json = part;
      else request.files = { ...request.files, [name]: body.getAll(name) as globalThis.File[] };
    });
  }
  return [JSON.parse(json), request];
}

/** The status and body that a client reads as this failure. */
function mockFailure(
  { code = "", status, data }: MockAnswer,
  statuses: Statuses,
): [number, object] {
  if (code === CLIENT_ERROR.NETWORK_ERROR) throw Object.assign(new Error(), data);
  const key = code === BUILTIN_ERROR.VALIDATION_ERROR ? "errors" : "data";
  return [status ?? statuses[code] ?? 500, { error: code, [key]: data }];
}

function mockReply(answer: MockAnswer, statuses: Statuses, isDownload: boolean): Response {
  const headers = new Headers(answer.headers);
  if (answer.ok && isDownload) {
    const file = answer.value as globalThis.File;
    const name = encodeURIComponent(file.name);
    headers.set("content-disposition", `attachment; filename*=UTF-8''${name}`);
    return new Response(file, { headers });
  }
  const [status, body] = answer.ok ? [200, answer.value] : mockFailure(answer, statuses);
  return new Response(JSON.stringify(body), { status, headers });
}

function mockEvent(step: MockAnswer, statuses: Statuses): string {
  const id = step.id === undefined ? "" : `id: ${step.id}\n`;
  if (!step.done) return `${id}data: ${JSON.stringify(step.event)}\n\n`;
  if (step.ok) return `event: done\ndata: ${JSON.stringify(step.value)}\n\n`;
  const [status, body] = mockFailure(step, statuses);
  return `event: failure\ndata: ${JSON.stringify({ ...body, status })}\n\n`;
}

function mockStream(
  steps: MockSteps,
  statuses: Statuses,
  blame: (cause: unknown) => Error,
): Response {
  const each = (async function* () {
    try {
      yield* steps;
    } catch (error) {
      throw blame(error);
    }
  })();
  const body = new ReadableStream<Uint8Array>(
    {
      async pull(controller) {
        const next = await each.next();
        if (next.done) controller.close();
        else controller.enqueue(new TextEncoder().encode(mockEvent(next.value, statuses)));
      },
      cancel: () => each.return().then(),
    },
    // A step is made only once the caller asks for it.
    { highWaterMark: 0 },
  );
  return new Response(body, { headers: { "content-type": "text/event-stream" } });
}

export { serveMocks };
