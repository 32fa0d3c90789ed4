import type { ClientConfig, HeaderList } from "./config.js";
import { Exchange } from "./exchange.js";
import type { CallArguments, Route } from "./exchange.js";

/** Makes one call, and never throws. The generated methods pair each route with its result type. */
async function call<Result>(
  config: ClientConfig<HeaderList>,
  route: Route,
  given: CallArguments,
): Promise<Result> {
  const exchange = new Exchange(config, route, given, false);
  try {
    const sent = await exchange.send();
    return ("ok" in sent ? sent : await exchange.readWhole(sent.response, route.output)) as Result;
  } catch (error) {
    return exchange.broken(error) as Result;
  } finally {
    exchange.line.close();
  }
}

export { call };
