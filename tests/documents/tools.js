// Running the checkers that `run` has installed.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { delimiter, join } from "node:path";

const folders = [".venv/bin", "node_modules/.bin"].map((bin) => join(import.meta.dirname, bin));
const env = {
  ...process.env,
  PATH: [...folders, process.env.PATH].join(delimiter),
  REDOCLY_SUPPRESS_UPDATE_NOTICE: "true",
  REDOCLY_TELEMETRY: "off",
};

/** Fails the test with the tool's output, unless it succeeds. */
export async function run(cwd, tool, ...args) {
  const [error, output] = await new Promise((resolve) => {
    execFile(tool, args, { cwd, env }, (error, out, err) => resolve([error, out + err]));
  });
  assert.ok(!error, `${tool} failed (${error?.code}):\n${output}`);
  return output;
}
