// The shop's page in Chromium, against the real shop.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import type { TestContext } from "node:test";
import { chromium } from "playwright-core";
import type { Page } from "playwright-core";
import { ApiClient } from "../../examples/shop/web/generated/api.js";
import { BUNDLE, bundlePage, generateClient } from "./support/shop.js";
import { binary, scratch } from "./support/tool.js";

const PASSWORD = "correct horse battery";

test("the page's client and bundle are fresh: if not, run `npm run shop`", () => {
  generateClient("--check");
  assert.ok(readFileSync(BUNDLE, "utf8").replaceAll("\r\n", "\n") === bundlePage());
});

async function startShop(context: TestContext): Promise<string> {
  const flags = ["--port", "0", "--db", join(scratch(), "shop.db")];
  const shop = spawn(binary("shop", "CALLSPEC_SHOP_BIN"), flags, {
    stdio: ["ignore", "pipe", "ignore"],
  });
  context.after(() => shop.kill());
  await once(shop, "spawn");
  for await (const line of createInterface(shop.stdout)) {
    return /http:\/\/[\d.:]+/.exec(line)?.[0] ?? assert.fail(line);
  }
  assert.fail("the shop ended before it gave its URL");
}

async function openBrowser(context: TestContext): Promise<Page> {
  const onPath = (process.env["PATH"] ?? "").split(delimiter).map((dir) => join(dir, "chromium"));
  const executablePath = process.env["CHROMIUM"] ?? onPath.find((path) => existsSync(path));
  assert.ok(executablePath, "this test needs `chromium` on PATH, or its path in CHROMIUM");
  const browser = await chromium.launch({ executablePath });
  context.after(() => browser.close());
  return browser.newPage();
}

/** Waits for the error of a field, found as a screen reader would find it. */
async function errorBeside(page: Page, label: string): Promise<string | null> {
  const input = page.getByLabel(label).and(page.locator("[aria-invalid=true]"));
  return page.locator(`#${(await input.getAttribute("aria-describedby")) ?? ""}`).textContent();
}

test("the page", async (context) => {
  const [origin, page] = await Promise.all([startShop(context), openBrowser(context)]);
  const api = new ApiClient({ baseUrl: `${origin}/v1` });
  const faults: string[] = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("request", (sent) => sent.url().startsWith(origin) || faults.push(sent.url()));
  const press = (name: string): Promise<void> =>
    page.locator("form:not([aria-busy])").getByRole("button", { name }).click();
  const see = (text: string): Promise<void> => page.getByText(text).waitFor();
  const submit = async (button: string, values: Record<string, string>): Promise<void> => {
    for (const [label, value] of Object.entries(values)) await page.getByLabel(label).fill(value);
    await press(button);
  };
  await page.goto(origin);

  await context.test("asks a visitor to sign in before ordering", async () => {
    await submit("Place order", { Kettle: "2" });
    await see("Please sign in");
  });

  await context.test("shows each error of signing up beside its field", async () => {
    await submit("Create account", { Email: "ada", Password: "short" });
    assert.equal(await errorBeside(page, "Email"), "This must be an email address.");
    assert.equal(await errorBeside(page, "Password"), "This must be at least 12 characters.");

    assert.ok((await api.signUp({ email: "bo@example.com", password: PASSWORD })).ok);
    await submit("Create account", { Email: "bo@example.com", Password: PASSWORD });
    assert.equal(await errorBeside(page, "Email"), "bo@example.com already has an account.");
    await submit("Create account", { Email: "ada@example.com" });
    await see("Signed in as ada@example.com");
  });

  await context.test("shows each error of an order beside its product", async () => {
    await submit("Place order", { Mug: "101" });
    assert.equal(await errorBeside(page, "Mug"), "This must be at most 100.");
    await submit("Place order", { Mug: "1", "Silver strainer": "2" });
    assert.equal(await errorBeside(page, "Silver strainer"), "We have only 1 left.");
    assert.equal(await page.locator("[aria-invalid]").count(), 1);
  });

  const ada = await api.signIn({ email: "ada@example.com", password: PASSWORD });
  assert.ok(ada.ok);
  const asAda = { headers: { authorization: `Bearer ${ada.value.token}` } };

  await context.test("completes a purchase", async () => {
    await submit("Place order", { "Silver strainer": "" });
    await see("Order 1 · $87.00 · placed");
    await see("23 in stock");
    const items = [
      { productId: 1, quantity: 2 },
      { productId: 3, quantity: 1 },
    ];
    const value = [{ id: 1, status: "placed", items, totalCents: 8700 }];
    assert.deepEqual(await api.listOrders({}, asAda), { ok: true, value });
  });

  await context.test("keeps the session over a reload, and markup as text", async () => {
    assert.ok((await api.updateProfile({ nickname: "<img src=x>" }, asAda)).ok);
    await page.reload();
    await see("Signed in as <img src=x>");
  });

  await context.test("cancels an order, and signs out", async () => {
    await press("Cancel order 1");
    await see("Order 1 · $87.00 · cancelled");
    await press("Sign out");
    await submit("Sign in", { Email: "ada@example.com", Password: "not the password" });
    assert.equal(await errorBeside(page, "Password"), "No account has that email and password.");
    assert.equal(await page.getByText("Order 1").count(), 0);
  });

  assert.deepEqual(faults, []);
});
