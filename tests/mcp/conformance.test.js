// The official scenarios that apply to a server with only tools. docs/mcp.md lists them.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { startGallery, temporaryFolder } from "./servers.js";

const inBoth = [
  "tools-list",
  "tools-call-simple-text",
  "tools-call-error",
  "tools-call-with-progress",
  "dns-rebinding-protection",
];
const scenarios = {
  "2025-11-25": [...inBoth, "server-initialize", "ping"],
  "2026-07-28": [
    ...inBoth,
    "server-stateless",
    "http-header-validation",
    "http-custom-header-server-validation",
    "server-sse-multiple-streams",
    "caching",
  ],
};

// The checks that must fail, because they ask for more than tools.
const outOfReach = {
  // These need a tool that samples the client's model.
  "server-stateless": [
    "sep-2575-server-rejects-undeclared-capability",
    "sep-2575-missing-capability-http-400",
  ],
  // These need prompts and resources.
  caching: [
    "sep-2549-prompts-list-caching-hints",
    "sep-2549-resources-list-caching-hints",
    "sep-2549-resources-templates-list-caching-hints",
  ],
};

const conformance = join(import.meta.dirname, "node_modules/.bin/conformance");

/** Its exit status says less than the checks that it writes. */
async function run(t, args) {
  const folder = temporaryFolder(t);
  const output = await new Promise((resolve) => {
    execFile(conformance, [...args, "--output-dir", folder], (_, out, err) => resolve(out + err));
  });
  const [results] = readdirSync(folder);
  assert.ok(results, output);
  return JSON.parse(readFileSync(join(folder, results, "checks.json")));
}

for (const [version, names] of Object.entries(scenarios)) {
  for (const name of names) {
    test(`${name} in ${version}`, async (t) => {
      const url = `${(await startGallery(t)).origin}/tools/mcp`;
      const args = ["server", "--url", url, "--scenario", name, "--spec-version", version];
      const checks = await run(t, args);
      const failed = checks.filter(({ status }) => status === "FAILURE" || status === "WARNING");
      assert.deepEqual(
        failed.map(({ id }) => id),
        outOfReach[name] ?? [],
        JSON.stringify(failed, null, 2),
      );
      assert.ok(
        checks.some(({ status }) => status === "SUCCESS"),
        JSON.stringify(checks, null, 2),
      );
    });
  }
}
