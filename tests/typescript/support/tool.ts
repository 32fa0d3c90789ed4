// The programs that the tests run: the `callspec` command and the two compilers.

import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { buildSync } from "esbuild";

export const HERE = resolve(import.meta.dirname, "..");
export const ROOT = resolve(HERE, "../..");
export const COMPILERS = ["typescript", "typescript-7"] as const;

/** A binary that cargo has built, unless the environment variable names another. */
export function binary(name: string, variable: string): string {
  return resolve(process.env[variable] ?? join(ROOT, "target/debug", name));
}

export function generate(source: string, output: string, ...flags: string[]): void {
  const args = [source, "--output", output, ...flags];
  execFileSync(binary("callspec", "CALLSPEC_BIN"), args, { stdio: "pipe" });
}

const scratchFolders: string[] = [];
process.once("exit", () => {
  for (const folder of scratchFolders) rmSync(folder, { recursive: true });
});

/** A folder from which `zod` can be imported. It is removed when the process ends. */
export function scratch(): string {
  const parent = join(HERE, "node_modules/.cache");
  mkdirSync(parent, { recursive: true });
  const folder = mkdtempSync(join(parent, "callspec-"));
  scratchFolders.push(folder);
  return folder;
}

/** Writes `document` into the folder, and its client beside it as `{name}.ts`. */
export function generateFrom(document: unknown, folder: string, name: string): string {
  const [source, output] = [join(folder, `${name}.json`), join(folder, `${name}.ts`)];
  writeFileSync(source, JSON.stringify(document));
  generate(source, output);
  return output;
}

/** Compiles files under the tests' own strict options, and gives the compiler's complaints. */
export function compile(
  compiler: (typeof COMPILERS)[number],
  files: string[],
  compilerOptions: object = {},
): string {
  const project = join(scratch(), "tsconfig.json");
  const base = join(HERE, "tsconfig.json");
  writeFileSync(project, JSON.stringify({ extends: base, compilerOptions, files, include: [] }));
  const tsc = join(HERE, "node_modules", compiler, "bin/tsc");
  const run = spawnSync(process.execPath, [tsc, "--project", project], { encoding: "utf8" });
  return run.status === 0 ? "" : `failed: ${run.stdout}${run.stderr}`;
}

/** What a minifying bundler keeps of a client for a program that imports `names`. */
export function bundle(file: string, names: string): string {
  const stdin = { contents: `export { ${names} } from ${JSON.stringify(file)}`, resolveDir: HERE };
  const built = buildSync({ stdin, bundle: true, minify: true, format: "esm", write: false });
  return built.outputFiles.map(({ text }) => text).join("");
}
