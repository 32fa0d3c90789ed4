// The code in the manual compiles, and runs against a real server.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { startGallery } from "./support/server.js";
import { ROOT, compile, generate, scratch } from "./support/tool.js";

const gallery = await startGallery();
after(gallery.stop);
const baseUrl = `${gallery.origin}/office`;
const folder = scratch();
writeFileSync(join(folder, "package.json"), '{ "type": "module" }');
generate(baseUrl, join(folder, "api.ts"), "--tanstack-query", join(folder, "queries.ts"));

/** What the examples take for granted. Each stands in a block, so that it can declare its own. */
const GIVEN = `
import { QueryClient, QueryClientProvider } from "@tanstack/react-query";
import { createElement } from "react";
import { renderToString } from "react-dom/server";
import * as z from "zod";
import { ApiClient, mockFetch, normalizeClientErrorBody, schemas } from "./api.js";
import { createQueries } from "./queries.js";

export const shown: unknown[] = [];
const show = (...values: unknown[]) => shown.push(...values);
const [baseUrl, token] = ["${baseUrl}", "ann"];
const api = new ApiClient({ baseUrl, headers: { "x-api-key": token } });
const queries = createQueries(api);
const response = new Response('{"error":"LOCKED"}', { status: 423 });
const render = (hook: (id: number) => unknown) => {
  const component = createElement(() => show(hook(1)));
  renderToString(createElement(QueryClientProvider, { client: new QueryClient() }, component));
};
`;

async function run(page: string): Promise<unknown[]> {
  const text = readFileSync(join(ROOT, "docs", `${page}.md`), "utf8");
  const blocks = Array.from(text.matchAll(/^```ts\n(.*?)^```/gms), ([, code = ""]) => {
    const hook = /^function (use\w+)/m.exec(code)?.[1];
    return `{\n${code}${hook ? `render(${hook});` : ""}}`;
  });
  const code = blocks.join("\n").replaceAll("http://localhost:3000/v1", baseUrl);
  const packages = code.match(/^import .* from "@.*$/gm) ?? [];
  const file = join(folder, `${page}.ts`);
  writeFileSync(file, [...packages, GIVEN, code.replace(/^import .*$/gm, "")].join("\n"));
  assert.equal(compile("typescript", [file], { noUnusedLocals: false }), "");
  return ((await import(pathToFileURL(file).href)) as { shown: unknown[] }).shown;
}

test("the page on TypeScript", async () => {
  const tooShort = ["name", "Too small: expected string to have >=1 characters"];
  const taken = { ok: false, status: 409, code: "NAME_TAKEN", data: { by: 1 } };
  assert.deepEqual(await run("typescript"), [
    1,
    "7",
    "LOCKED",
    1,
    2,
    3,
    3,
    "March.csv",
    ...tooShort,
    taken,
  ]);
});

test("the page on TanStack Query", async () => {
  const [name, { pages }] = (await run("tanstack-query")) as [
    string,
    { pages: { status: string } },
  ];
  assert.deepEqual([name, pages.status], ["Loading", "pending"]);
});
