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
