// Driving the explorer in headless Chromium.

import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after, before } from "node:test";

import { chromium } from "playwright-core";

let browser;

before(async () => {
  const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
  const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
  assert.ok(executablePath, "install `chromium`, or set CHROMIUM to its path");
  browser = await chromium.launch({ executablePath });
});

after(() => browser?.close());

/** `faults` gathers errors, refusals by the page's policy, and requests to any origin but `api`. */
export async function open(t, url, { api, viewport = { width: 1440, height: 1060 } } = {}) {
  const page = await browser.newPage({ viewport });
  t.after(() => page.close());
  const faults = [];
  await page.route(
    (asked) => ![new URL(url).origin, api].includes(asked.origin),
    (route) => {
      faults.push(route.request().url());
      return route.abort();
    },
  );
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  await page.goto(url);
  return { page, faults };
}

/** Goes to a route by the sidebar, and gives its section. */
export async function showRoute(page, tag, name) {
  await page.keyboard.press("Escape");
  const group = page.getByRole("button", { name: new RegExp(`^(Open|Close) Group - ${tag}`) });
  if ((await group.getAttribute("aria-expanded")) !== "true") await group.click();
  await page.getByRole("complementary").getByRole("link", { name }).first().click();
  return page.getByRole("region", { name }).first();
}

/** Opens the client's dialog, lets `fill` change the request, sends it and gives the response. */
export async function send(page, route, fill = async () => {}) {
  await route.getByRole("button", { name: "Test Request" }).click();
  await fill(page.getByRole("dialog"));
  const response = page.waitForResponse((it) => it.request().resourceType() === "fetch");
  await page.getByRole("button", { name: /^Send \w+ request/ }).click();
  return response;
}

/** Starts a server on a free loopback port until the test ends, and gives its origin. */
export async function listen(t, server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}
