import type { ClientConfig, HeaderList } from "./config.js";
import { EventReader } from "./events.js";
import type { SentEvent } from "./events.js";
import { Exchange } from "./exchange.js";
import type { AnyOutcome, CallArguments, Route } from "./exchange.js";
import { accepts, readDecoded, readEnvelope, unknownFailure } from "./reply.js";
import { isObject } from "./shape.js";

/** An event, with the id from which to resume after it, or else the result that ends the stream. */
export type StreamStep<AnyEvent, Result> =
  { done: false; event: AnyEvent; id?: string } | ({ done: true } & Result);

export interface StreamOptions {
  signal?: AbortSignal | undefined;
  headers?: RequestInit["headers"];
  /** The `id` of the last step that was seen. The route gets it as `Last-Event-ID`. */
  lastEventId?: string | undefined;
}

/** Calls a route that streams. The last step is always a result, and leaving early hangs up. */
async function* stream<AnyStep>(
  config: ClientConfig<HeaderList>,
  route: Route,
  given: CallArguments,
): AsyncGenerator<AnyStep, void> {
  const exchange = new Exchange(config, route, given, true);
  let result: AnyOutcome;
  try {
    result = yield* readEvents<AnyStep>(exchange, route);
  } catch (error) {
    result = exchange.broken(error);
  } finally {
    exchange.line.close();
  }
  yield exchange.withHeaders({ done: true, ...result }) as AnyStep;
}

async function* readEvents<AnyStep>(
  exchange: Exchange,
  route: Route,
): AsyncGenerator<AnyStep, AnyOutcome> {
  const sent = await exchange.send();
  if ("ok" in sent) return sent;
  const { response } = sent;
  const type = response.headers.get("content-type") ?? "";
  if (!response.ok || !/^text\/event-stream\s*(;|$)/i.test(type)) {
    return exchange.readWhole(response, undefined);
  }
  const { line, replyLimit, settings } = exchange;
  const reader = new EventReader(replyLimit, settings.lastEventId ?? "");
  for (;;) {
    const chunk = await line.read(response);
    if (chunk === undefined) throw new Error("the stream was cut before its end");
    for (const event of reader.read(chunk)) {
      if (line.signal?.aborted) throw line.signal.reason;
      if (event === "too large") return exchange.tooLarge(response, replyLimit);
      if (!["message", "done", "failure"].includes(event.name)) continue;
      const step = readStep(exchange, route, response, event);
      if ("ok" in step) return step;
      yield step as AnyStep;
    }
  }
}

function readStep(
  exchange: Exchange,
  route: Route,
  response: Response,
  { name, data, id }: SentEvent,
): StreamStep<unknown, never> | AnyOutcome {
  const body = readDecoded(data, name !== "failure");
  const { json } = body;
  if (name === "message" && accepts(route.events ?? "unknown", json)) {
    return { done: false, event: json, ...(id !== "" && { id }) };
  }
  if (name === "done" && accepts(route.output, json)) return exchange.succeeded(json);

  const envelope = name === "failure" && isObject(json) ? json : {};
  const stated = envelope["status"];
  const isStatus = typeof stated === "number" && /^[45]\d\d$/.test(String(stated));
  const failure = readEnvelope(envelope, route.errors ?? {});
  const status = isStatus ? stated : response.status;
  return exchange.failed(status, failure ?? unknownFailure(body, response.headers));
}

export { stream };
