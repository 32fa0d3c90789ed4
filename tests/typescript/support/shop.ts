// The files that are generated for the shop's page. They are committed, so that the shop needs
// only Rust. `npm run shop` writes them again.

import { join } from "node:path";
import { buildSync } from "esbuild";
import { HERE, ROOT, generate } from "./tool.js";

const SHOP = join(ROOT, "examples/shop");
export const BUNDLE = join(SHOP, "web/generated/shop.js");

export function generateClient(...flags: string[]): void {
  generate(SHOP, join(SHOP, "web/generated/api.ts"), ...flags);
}

export function bundlePage(): string {
  const { outputFiles } = buildSync({
    entryPoints: [join(SHOP, "web/src/main.ts")],
    nodePaths: [join(HERE, "node_modules")],
    banner: { js: "// Built from ../src by `npm run shop` in tests/typescript." },
    bundle: true,
    minify: true,
    lineLimit: 200,
    format: "esm",
    target: "es2022",
    write: false,
  });
  return outputFiles.map(({ text }) => text).join("");
}
