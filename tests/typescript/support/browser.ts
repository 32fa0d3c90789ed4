// Chromium, for the tests that need a real browser.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import type { TestContext } from "node:test";
import { chromium } from "playwright-core";
import type { Page } from "playwright-core";

export async function openBrowser(context: TestContext): Promise<Page> {
  const onPath = (process.env["PATH"] ?? "").split(delimiter).map((dir) => join(dir, "chromium"));
  const executablePath = process.env["CHROMIUM"] ?? onPath.find((path) => existsSync(path));
  assert.ok(executablePath, "this test needs `chromium` on PATH, or its path in CHROMIUM");
  const browser = await chromium.launch({ executablePath });
  context.after(() => browser.close());
  return (await browser.newContext()).newPage();
}
