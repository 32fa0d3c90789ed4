// Stand-ins for a server.

import { createServer } from "node:http";
import type { RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import type { TestContext } from "node:test";

export interface Fake {
  baseUrl: string;
  fetch: (url: string, init: RequestInit) => Promise<Response>;
  requests: { url: string; init: RequestInit; body: unknown }[];
}

/** A client's configuration under which every call gets this reply, or else its own body back. */
export function replying(body?: string, status = 200): Fake {
  const requests: Fake["requests"] = [];
  const fetch: Fake["fetch"] = (url, init) => {
    const sent = init.body as string;
    requests.push({ url, init, body: JSON.parse(sent) });
    return Promise.resolve(new Response(body ?? sent, { status, headers: { "x-via": "fake" } }));
  };
  return { baseUrl: "/v1", fetch, requests };
}

/** Serves on loopback until the test ends, and gives the origin. */
export async function serve(context: TestContext, listener: RequestListener): Promise<string> {
  const server = createServer(listener);
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  context.after(() => {
    server.close().closeAllConnections();
  });
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** The code of a failure, or "ok". */
export function codeOf(result: { ok: true } | { ok: false; code: string }): string {
  return result.ok ? "ok" : result.code;
}

/** A client's configuration under which every reply comes in these pieces. */
export function inPieces(pieces: Iterable<Uint8Array>, init: ResponseInit): Omit<Fake, "requests"> {
  const fetch: Fake["fetch"] = () => {
    const rest = pieces[Symbol.iterator]();
    const body = new ReadableStream<Uint8Array>({
      pull(controller) {
        const next = rest.next();
        if (next.done) controller.close();
        else controller.enqueue(next.value);
      },
    });
    return Promise.resolve(new Response(body, init));
  };
  return { baseUrl: "/v1", fetch };
}

/** The bytes of `first`, and then those of `again` without end. */
export function* endless(first: string, again: string): Generator<Uint8Array> {
  yield Buffer.from(first);
  for (const bytes = Buffer.from(again); ;) yield bytes;
}

export async function collect<Item>(items: AsyncIterable<Item>): Promise<Item[]> {
  const all = [];
  for await (const item of items) all.push(item);
  return all;
}
