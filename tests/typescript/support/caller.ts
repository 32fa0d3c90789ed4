// Makes the calls that `tests/interop` lists on standard input, and prints how each ended.

import { join } from "node:path";
import { json } from "node:stream/consumers";
import { pathToFileURL } from "node:url";
import type * as Signup from "../generated/signup.js";
import { ROOT, generate, scratch } from "./tool.js";

interface Call {
  baseUrl: string;
  email: string;
  patienceMs: number;
}

// A fresh client, since the one in `generated/` may be older than the generator.
const file = join(scratch(), "signup.mts");
generate(join(ROOT, "tests/vectors/signup.callspec.json"), file);
const { ApiClient } = (await import(pathToFileURL(file).href)) as typeof Signup;

const outcomes: [code: string, status: number][] = [];
for (const { baseUrl, email, patienceMs } of (await json(process.stdin)) as Call[]) {
  const signal = AbortSignal.timeout(patienceMs);
  const result = await new ApiClient({ baseUrl }).register({ email }, signal);
  outcomes.push(result.ok ? ["ok", 200] : [result.code, result.status]);
}
console.log(JSON.stringify(outcomes));
