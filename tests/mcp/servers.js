// The programs under test, each on a free loopback port until the test file ends.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";

const root = resolve(import.meta.dirname, "../..");

export const program = (name) =>
  resolve(root, process.env.CARGO_TARGET_DIR ?? "target", "debug", name);

/** `scope` is a test's context, or anything else with an `after`. */
async function start(scope, name, args, env = {}) {
  const child = spawn(program(name), args, { env: { ...process.env, ...env } });
  let log = "";
  child.stderr.on("data", (chunk) => (log += chunk));
  await once(child, "spawn").catch((cause) => {
    throw new Error(`cannot start ${name}: run \`cargo build --workspace\` first`, { cause });
  });
  const ended = once(child, "close");
  scope.after(async () => {
    child.kill("SIGKILL");
    await ended;
  });
  for await (const line of createInterface(child.stdout)) {
    return new URL(line.slice(line.indexOf("http://"))).origin;
  }
  await ended;
  throw new Error(`${name} ended before it listened: ${log}`);
}

/** A folder that is removed after the test. */
export function temporaryFolder(scope) {
  const folder = mkdtempSync(join(tmpdir(), "callspec-"));
  scope.after(() => rmSync(folder, { recursive: true }));
  return folder;
}

export async function startGallery(scope, env) {
  return { origin: await start(scope, "gallery", [], env) };
}

/** A newly stocked shop, with the token of its one customer. */
export async function startShop(scope) {
  const db = join(temporaryFolder(scope), "shop.db");
  const origin = await start(scope, "shop", ["--port", "0", "--db", db]);
  const signUp = await fetch(`${origin}/v1/signUp`, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ email: "ada@example.com", password: "correct horse battery" }),
  });
  return { origin, db, token: (await signUp.json()).token };
}
