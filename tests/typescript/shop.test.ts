// The shop's page in Chromium, against the real shop.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import type { TestContext } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import type { ApiClient } from "../../examples/shop/web/generated/api.js";
import { PASSWORD, startShop } from "./support/shop-browser.js";
import type { Shop, Tab } from "./support/shop-browser.js";
import { BUNDLE, bundlePage, generateClient } from "./support/shop.js";

const ADA = "ada@example.com";
const BO = "bo@example.com";
const KETTLE = { items: [{ productId: 1, quantity: 1 }] };

/** A shop, and a tab in which Ada has signed in. */
async function signedIn(context: TestContext): Promise<{ shop: Shop; ada: ApiClient; tab: Tab }> {
  const shop = await startShop(context);
  const [ada, tab] = await Promise.all([shop.signUp(ADA), shop.open()]);
  await tab.signIn(ADA);
  await tab.see("You have ordered nothing yet.");
  return { shop, ada, tab };
}

async function totals(customer: ApiClient): Promise<number[]> {
  const orders = await customer.listOrders();
  assert.ok(orders.ok);
  return orders.value.map((order) => order.totalCents);
}

test("the page's client and bundle are fresh: if not, run `npm run shop`", () => {
  generateClient("--check");
  assert.ok(readFileSync(BUNDLE, "utf8").replaceAll("\r\n", "\n") === bundlePage());
});

test("a visitor signs up, orders, cancels and leaves, with each error beside its field", async (t) => {
  const shop = await startShop(t);
  const [tab] = await Promise.all([shop.open(), shop.signUp(BO)]);
  await tab.see("Create account");
  await tab.submit("Place order", { Kettle: "2" });
  await tab.see("Please sign in");

  await tab.submit("Create account", { Email: "ada", Password: "short" });
  assert.equal(await tab.errorBeside("Email"), "This must be an email address.");
  assert.equal(await tab.errorBeside("Password"), "This must be at least 12 characters.");
  await tab.submit("Create account", { Email: BO, Password: PASSWORD });
  assert.equal(await tab.errorBeside("Email"), `${BO} already has an account.`);
  await tab.submit("Create account", { Email: ADA });
  await tab.see(`Signed in as ${ADA}`);

  await tab.submit("Place order", { Mug: "101" });
  assert.equal(await tab.errorBeside("Mug"), "This must be at most 100.");
  await tab.submit("Place order", { Mug: "1", "Silver strainer": "2" });
  assert.equal(await tab.errorBeside("Silver strainer"), "We have only 1 left.");
  assert.equal(await tab.page.locator("[aria-invalid]").count(), 1);
  await tab.submit("Place order", { "Silver strainer": "" });
  await tab.see("Order 1 · $87.00 · placed");
  await tab.see("2 × Kettle");

  await tab.press("Cancel order 1");
  await tab.see("Order 1 · $87.00 · cancelled");
  await tab.press("Sign out");
  await tab.submit("Sign in", { Email: ADA, Password: "not the password" });
  assert.equal(await tab.errorBeside("Password"), "No account has that email and password.");
  assert.equal(await tab.page.getByText("Order 1").count(), 0);
});

test("the session outlasts a reload where no script can read it, and markup stays text", async (t) => {
  const { ada, tab } = await signedIn(t);
  assert.ok((await ada.updateProfile({ nickname: "<img src=x>" })).ok);
  await tab.page.reload();
  await tab.see("Signed in as <img src=x>");
  const kept = await tab.page.evaluate(
    "[document.cookie, sessionStorage.length, localStorage.length]",
  );
  assert.deepEqual(kept, ["", 0, 0]);
});

test("trying again after a lost reply makes no second order", async (t) => {
  const { shop, ada, tab } = await signedIn(t);
  const loseReply = async (values: Record<string, string>): Promise<void> => {
    shop.network.faults.set("placeOrder", "lose");
    await tab.submit("Place order", values);
    await tab.see("We could not confirm your order. Try again");
    shop.network.faults.clear();
  };
  await loseReply({ Kettle: "1" });
  await tab.press("Place order");
  await tab.see("Thank you. Order 1 is placed.");
  assert.deepEqual(await totals(ada), [3900]);

  await t.test("nor does trying with another basket, until the customer knows", async () => {
    await loseReply({ Mug: "1" });
    await tab.submit("Place order", { Mug: "2" });
    await tab.see("Your earlier try did arrive, as order 2.");
    assert.deepEqual(await totals(ada), [900, 3900]);
    await tab.press("Place order");
    await tab.see("Thank you. Order 3 is placed.");
  });

  await t.test("but it does once the first is cancelled", async () => {
    await loseReply({ Teapot: "1" });
    await tab.press("Cancel order 4");
    await tab.see("Order 4 is cancelled.");
    await tab.press("Place order");
    await tab.see("Thank you. Order 5 is placed.");
  });
});

test("a second tap, before or after the reply, leaves the confirmation", async (t) => {
  const { shop, ada, tab } = await signedIn(t);
  shop.network.faults.set("placeOrder", "hold");
  const held = shop.network.held();
  await tab.submit("Place order", { Kettle: "1" });
  await tab.page.getByRole("button", { name: "Place order" }).click();
  (await held)();
  await tab.see("Thank you. Order 1 is placed.");
  await tab.press("Place order");
  assert.match(await tab.text(), /Thank you\. Order 1 is placed\./);
  assert.deepEqual(await totals(ada), [3900]);
});

for (const route of ["listOrders", "placeOrder"]) {
  test(`a late reply of ${route} is not shown to the next customer`, async (t) => {
    const { shop, tab } = await signedIn(t);
    await shop.signUp(BO);
    shop.network.faults.set(route, "hold");
    const held = shop.network.held();
    await tab.submit("Place order", { Kettle: "1" });
    const release = await held;
    shop.network.faults.clear();

    await tab.press("Sign out");
    await tab.signIn(BO);
    await tab.see("You have ordered nothing yet.");
    release();
    await sleep(500);
    assert.doesNotMatch(await tab.page.content(), /Order 1|ada@/);
  });
}

test("another tab follows a change of customer", async (t) => {
  const { shop, ada, tab } = await signedIn(t);
  await Promise.all([ada.placeOrder(KETTLE), shop.signUp(BO)]);
  const other = await shop.open();
  await other.see("Order 1");
  await tab.press("Sign out");
  await tab.signIn(BO);
  await other.see(`Signed in as ${BO}`);
  assert.doesNotMatch(await other.page.content(), /Order 1|ada@/);

  await t.test(
    "and orders are not shown under the wrong name after a sign-in elsewhere",
    async () => {
      const body = JSON.stringify({ email: ADA, password: PASSWORD });
      const call = { method: "POST", headers: { "content-type": "application/json" }, body };
      await tab.page.evaluate(async (call) => (await fetch("v1/signIn", call)).status, call);
      await tab.page.dispatchEvent("body", "visibilitychange");
      await tab.see("Order 1");
      assert.match(await tab.text(), /Signed in as ada@/);
    },
  );
});

test("loading, failed and empty look different, and a call that hangs is given up", async (t) => {
  const { shop, tab } = await signedIn(t);
  shop.network.faults.set("listOrders", "hold");
  await tab.page.reload();
  await Promise.all([tab.see("Signed in as"), tab.see("25 in stock")]);
  assert.match(await tab.text(), /Loading…/);
  assert.doesNotMatch(await tab.text(), /ordered nothing|cannot be reached/);

  await tab.see("The shop cannot be reached.");
  assert.doesNotMatch(await tab.text(), /ordered nothing|Loading/);

  await tab.press("Try again");
  assert.match(await tab.text(), /Loading…/);
});

test("the page recovers by itself from an outage, at its start or later", async (t) => {
  const { shop, tab } = await signedIn(t);
  shop.network.faults.set("*", "refuse");
  await tab.page.reload();
  await tab.page.getByRole("button", { name: "Try again" }).nth(1).waitFor();
  assert.doesNotMatch(await tab.text(), /ordered nothing|Sign in|Place order/);
  shop.network.faults.clear();
  await Promise.all([tab.see("25 in stock"), tab.see("You have ordered nothing yet.")]);
  assert.doesNotMatch(await tab.text(), /cannot be reached|Try again/);

  shop.network.faults.set("*", "refuse");
  shop.network.server.closeAllConnections();
  await tab.press("Sign out");
  await tab.page.getByText("The shop cannot be reached.").nth(1).waitFor();
  shop.admin("restock", "1", "5");
  shop.network.faults.clear();
  await tab.see("30 in stock");
  assert.doesNotMatch(await tab.text(), /cannot be reached|Try again/);
  shop.admin("restock", "1", "1");
  await tab.see("31 in stock");
});

test("Cancel on a session that has ended says so", async (t) => {
  const { ada, tab } = await signedIn(t);
  await tab.submit("Place order", { Kettle: "1" });
  await tab.see("Order 1 · $39.00 · placed");
  assert.ok((await ada.signOut()).ok);
  await tab.press("Cancel order 1");
  await tab.see("Your session has ended. Please sign in again.");
  await tab.signIn(ADA);
  await tab.see("Order 1 · $39.00 · placed");
});

test("the last item is shown as sold out, by the stream or else by the refusal", async (t) => {
  const { shop, ada, tab: unaware } = await signedIn(t);
  const tab = await shop.open();
  await tab.see("25 in stock");
  shop.admin("restock", "1", "1");
  await tab.see("26 in stock");
  shop.network.faults.set("watchStock", "hold");
  await unaware.page.reload();
  await Promise.all([unaware.see("$88.00 1 in stock"), unaware.see("Signed in as")]);

  assert.ok((await ada.placeOrder({ items: [{ productId: 5, quantity: 1 }] })).ok);
  await tab.see("$88.00 sold out");
  shop.network.faults.set("listProducts", "hold");
  await unaware.submit("Place order", { "Silver strainer": "1" });
  assert.equal(await unaware.errorBeside("Silver strainer"), "This has just sold out.");
  assert.match(await unaware.text(), /\$88\.00\s+sold out/);
});

test("the link downloads one's orders", async (t) => {
  const { tab } = await signedIn(t);
  await tab.submit("Place order", { Kettle: "2" });
  const [download] = await Promise.all([
    tab.page.waitForEvent("download"),
    tab.page.getByRole("link", { name: "Download as CSV" }).click(),
  ]);
  assert.equal(download.suggestedFilename(), "orders.csv");
  const [, row] = readFileSync(await download.path(), "utf8").split("\r\n");
  assert.equal(row, `"${ADA}",1,placed,"Kettle",2,39.00`);
});

test("a shopkeeper uploads a photo, which then shows as an image", async (t) => {
  const { shop, tab } = await signedIn(t);
  assert.doesNotMatch(await tab.text(), /Upload/);
  shop.admin("promote", ADA);
  await tab.page.reload();
  await Promise.all([tab.see("Upload"), tab.see("25 in stock")]);
  const upload = async (buffer: Buffer): Promise<void> => {
    const file = { name: "kettle.png", mimeType: "image/png", buffer };
    await tab.page.getByLabel("Image").setInputFiles(file);
    await tab.press("Upload");
  };

  await upload(Buffer.from("<svg/>"));
  assert.equal(await tab.errorBeside("Image"), "This is not a JPEG, PNG or WebP image.");
  await upload(await tab.page.screenshot({ clip: { x: 0, y: 0, width: 30, height: 20 } }));
  await tab.see("Kettle has a new photo.");
  await tab.page.waitForFunction(() => document.querySelector("img")?.naturalWidth === 30);
});
