// Times the generator, the compilers and the generated client, and sizes its bundle.
//
//     cargo build --release -p callspec-cli
//     cd tests/typescript && npm ci && npm run bench

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import {
  COMPILERS,
  bundle,
  compile,
  generate,
  generateFrom,
  scratch,
} from "../../tests/typescript/support/tool.js";
import { batch, document } from "./document.js";

type Fetch = (url: string, init: RequestInit) => Promise<Response>;
type Call = () => Promise<unknown>;

interface Client {
  ApiClient: new (config: { baseUrl: string; headers: HeadersInit; fetch: Fetch }) => {
    route0: (input: object) => Promise<{ value?: unknown }>;
  };
}

/** In a process of its own, so that its work is not counted as the client's. */
const ECHO_SERVER = `
  const server = require("node:http").createServer((request, response) => request.pipe(response));
  server.listen(0, "127.0.0.1", () => console.log(server.address().port));
  process.stdin.resume().on("end", () => process.exit());
`;

function median(values: number[]): number {
  return values.sort((a, b) => a - b)[values.length >> 1] ?? NaN;
}

function time(label: string, runs: number, run: () => void): void {
  const times = Array.from({ length: runs }, () => {
    const start = performance.now();
    run();
    return performance.now() - start;
  });
  console.log(`${label}: ${median(times).toFixed(0)} ms`);
}

/** The median microseconds of one call of each, from rounds that take turns. */
async function race(calls: Call[], perRound: number): Promise<number[]> {
  const times = calls.map((): number[] => []);
  for (let round = 0; round < 31; round++) {
    for (const [index, call] of calls.entries()) {
      const start = performance.now();
      for (let done = 0; done < perRound; done++) await call();
      times[index]?.push(((performance.now() - start) * 1000) / perRound);
    }
  }
  return times.map(median);
}

async function compareCalls(
  where: string,
  client: Client,
  baseUrl: string,
  fetch: Fetch,
): Promise<void> {
  const headers = { authorization: "Bearer token" };
  const api = new client.ApiClient({ baseUrl, headers, fetch });
  for (const [length, perRound] of [
    [1, 300],
    [1000, 20],
  ] as const) {
    const input = batch(length);
    const plain: Call = async () => {
      const init = { method: "POST", headers: { ...headers, "content-type": "application/json" } };
      return (await fetch(`${baseUrl}/route0`, { ...init, body: JSON.stringify(input) })).json();
    };
    const ours: Call = async () => (await api.route0(input)).value;
    assert.deepEqual([await plain(), await ours()], [input, input]);
    const [base = NaN, own = NaN] = await race([plain, ours], perRound);
    const figures = `fetch ${base.toFixed(0)} µs, client ${own.toFixed(0)} µs`;
    const bytes = JSON.stringify(input).length;
    console.log(
      `call ${where}, ${bytes} bytes each way: ${figures}, ${(own / base).toFixed(2)}x the time`,
    );
  }
}

process.env["CALLSPEC_BIN"] ??= join(import.meta.dirname, "../../target/release/callspec");
const folder = scratch();
const [small, large] = [
  generateFrom(document(10), folder, "small"),
  generateFrom(document(500), folder, "large"),
];

time("generate 500 routes", 11, () => {
  rmSync(large);
  generate(join(folder, "large.json"), large);
});
console.log(`source of 500 routes: ${(readFileSync(large).length / 1000).toFixed(0)} kB`);

for (const [routes, file] of [
  [10, small],
  [500, large],
] as const) {
  for (const compiler of COMPILERS) {
    time(`type-check ${routes} routes with ${compiler}`, 3, () => {
      assert.equal(compile(compiler, [file], { types: [] }), "");
    });
  }
  for (const names of ["ApiClient", "ApiClient, schemas"]) {
    const code = bundle(file, names);
    const [plain, zipped] = [code, gzipSync(code)].map(({ length }) => (length / 1000).toFixed(1));
    console.log(
      `bundle ${routes} routes, { ${names} }: ${plain ?? ""} kB, ${zipped ?? ""} kB gzipped`,
    );
  }
}

// As a user ships it, and without what the loader of this script adds to each function.
const shipped = join(folder, "client.mjs");
writeFileSync(shipped, bundle(large, "ApiClient"));
const client = (await import(pathToFileURL(shipped).href)) as Client;

const server = spawn(process.execPath, ["-e", ECHO_SERVER], { stdio: ["pipe", "pipe", "inherit"] });
try {
  const [port] = (await once(server.stdout, "data")) as [Buffer];
  await compareCalls("on loopback", client, `http://127.0.0.1:${Number(port.toString())}`, fetch);
} finally {
  server.stdin.end();
}
await compareCalls("with no socket", client, "", (_url, { body }) =>
  Promise.resolve(new Response(body)),
);
