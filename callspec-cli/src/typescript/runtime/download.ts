import type { ClientConfig, HeaderList } from "./config.js";
import { Exchange } from "./exchange.js";
import type { CallArguments, Route } from "./exchange.js";

/** Calls a route that answers with a file. Only the whole file is a success. */
async function download<Result>(
  config: ClientConfig<HeaderList>,
  route: Route,
  given: CallArguments,
): Promise<Result> {
  const exchange = new Exchange(config, route, given, true);
  try {
    const sent = await exchange.send();
    if ("ok" in sent) return sent as Result;
    const { response } = sent;
    const disposition = response.headers.get("content-disposition");
    // Without that header, a 200 may well be the login page of a proxy.
    if (!response.ok || disposition === null) {
      return (await exchange.readWhole(response, undefined)) as Result;
    }
    const limit = config.downloadLimit ?? 2 ** 30;
    const chunks = await exchange.line.readAll(response, limit);
    if (chunks === undefined) return exchange.tooLarge(response, limit) as Result;
    const type = response.headers.get("content-type") ?? "";
    const file = new globalThis.File(chunks as never[], fileName(disposition), { type });
    return exchange.succeeded(file) as Result;
  } catch (error) {
    return exchange.broken(error) as Result;
  } finally {
    exchange.line.close();
  }
}

/** The name in a `Content-Disposition`, without folders, or else an empty one. */
function fileName(disposition: string): string {
  const parameters = new Map<string, string>();
  const parameter = /;\s*([^\s;=]+)\s*=\s*(?:"((?:[^"\\]|\\.)*)"|([^\s;]*))/g;
  for (const [, key = "", quoted, bare = ""] of disposition.matchAll(parameter)) {
    parameters.set(key.toLowerCase(), quoted?.replace(/\\(.)/g, "$1") ?? bare);
  }
  let name = parameters.get("filename") ?? "";
  const encoded = /^utf-8'[^']*'(.*)/i.exec(parameters.get("filename*") ?? "")?.[1];
  try {
    if (encoded !== undefined) name = decodeURIComponent(encoded);
  } catch {
    // It is not UTF-8 after all, so the plain name stands.
  }
  // With the marks that turn text around, `exe.txt` can be made to show as `txt.exe`.
  const plain = name.replace(/.*[/\\]|[\p{Cc}\u202a-\u202e\u2066-\u2069]/gsu, "");
  return /^\.*$/.test(plain) ? "" : plain;
}

export { download };
