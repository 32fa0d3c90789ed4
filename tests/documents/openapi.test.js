// Outside checkers, on the OpenAPI that the servers send.

import assert from "node:assert/strict";
import { copyFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { startGallery, startShop, temporaryFolder } from "../mcp/servers.js";
import { run } from "./tools.js";

const apis = [
  { name: "shop", start: startShop, base: "/v1", usage: "shop-usage.ts" },
  { name: "gallery", start: startGallery, base: "/v1" },
  { name: "office", start: startGallery, base: "/office", script: "office_usage.py" },
  {
    name: "nested API with optional auth",
    start: startGallery,
    base: "/tenants/a/v1",
    // Its doc comments hold a script on purpose.
    exempt: ["--skip-rule", "no-unsafe-markdown"],
  },
];

for (const { name, start, base, usage, script, exempt = [] } of apis) {
  test(`the OpenAPI of the ${name}`, async (t) => {
    const { origin } = await start(t);
    const folder = temporaryFolder(t);
    const response = await fetch(`${origin}${base}/openapi.json`);
    writeFileSync(join(folder, "openapi.json"), await response.text());

    await t.test("is valid to openapi-spec-validator", async () => {
      await run(folder, "openapi-spec-validator", "openapi.json");
    });

    await t.test("passes Redocly's strict rules", async () => {
      const config = join(import.meta.dirname, "redocly.yaml");
      await run(folder, "redocly", "lint", "--config", config, "openapi.json", ...exempt);
    });

    await t.test("gives types that compile through openapi-typescript", async () => {
      await run(folder, "openapi-typescript", "openapi.json", "--output", "api.ts");
      if (usage) copyFileSync(join(import.meta.dirname, usage), join(folder, usage));
      await run(folder, "tsc", "--noEmit", "--strict", usage ?? "api.ts");
    });

    await t.test("gives a whole client with readable names through openapi-python-client", async () => {
      const options = ["--meta", "none", "--output-path", "api", "--fail-on-warning"];
      await run(folder, "openapi-python-client", "generate", "--path", "openapi.json", ...options);
      const models = readdirSync(join(folder, "api/models"));
      assert.ok(models.includes("validation_error_failure.py"), models.join());
      assert.deepEqual(models.filter((model) => /type_\d/.test(model)), []);
      if (script) {
        copyFileSync(join(import.meta.dirname, script), join(folder, script));
        await run(folder, "python", script, origin);
      }
    });
  });
}
