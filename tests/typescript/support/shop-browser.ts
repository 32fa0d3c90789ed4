// The shop's page in Chromium, with a network between them that a test can make misbehave.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { createServer, request } from "node:http";
import type { IncomingMessage, ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { pipeline } from "node:stream";
import type { TestContext } from "node:test";
import type { Page } from "playwright-core";
import { ApiClient } from "../../../examples/shop/web/generated/api.js";
import { openBrowser } from "./browser.js";
import { binary, scratch } from "./tool.js";

export const PASSWORD = "correct horse battery";

/** A call never arrives; or it does, and its reply is lost or held back. */
type Fault = "refuse" | "lose" | "hold";

/** A proxy for the shop. */
class Network {
  /** By the name of the route, or `*` for all. The page's own files always get through. */
  readonly faults = new Map<string, Fault>();
  readonly server = createServer((call, reply) => {
    this.#forward(call, reply);
  });
  readonly #shop: string;
  readonly #events = new EventEmitter();

  constructor(shop: string) {
    this.#shop = shop;
  }

  /** Waits until a reply is held back, and gives the function that lets it go on. */
  async held(): Promise<() => void> {
    const [release] = (await once(this.#events, "held")) as [() => void];
    return release;
  }

  #forward(call: IncomingMessage, reply: ServerResponse): void {
    const { url = "", method, headers } = call;
    const route = /^\/v1\/(.+)/.exec(url)?.[1];
    const fault = route && (this.faults.get(route) ?? this.faults.get("*"));
    const cut = (): void => void reply.destroy();
    if (fault === "refuse") {
      cut();
      return;
    }
    const forwarded = request(this.#shop + url, { method, headers }, (answer) => {
      const pass = (): void => {
        // On a connection that it has used before, Chromium would repeat a lost call by itself.
        reply.writeHead(answer.statusCode ?? 502, { ...answer.headers, connection: "close" });
        pipeline(answer, reply, () => undefined);
      };
      if (fault === "lose") cut();
      else if (fault === "hold") this.#events.emit("held", pass);
      else pass();
    });
    call.pipe(forwarded.on("error", cut));
  }
}

/** A tab, and what a customer does in it. */
export class Tab {
  readonly page: Page;

  constructor(page: Page) {
    this.page = page;
  }

  press(name: string): Promise<void> {
    return this.page.locator("form:not([aria-busy])").getByRole("button", { name }).click();
  }

  async submit(button: string, values: Record<string, string>): Promise<void> {
    for (const [label, value] of Object.entries(values)) {
      await this.page.getByLabel(label).fill(value);
    }
    await this.press(button);
  }

  async signIn(email: string): Promise<void> {
    await this.submit("Sign in", { Email: email, Password: PASSWORD });
    await this.see(`Signed in as ${email}`);
  }

  see(text: string): Promise<void> {
    return this.page.getByText(text).filter({ visible: true }).first().waitFor();
  }

  /** All the text that is visible now. */
  text(): Promise<string> {
    return this.page.locator("main").innerText();
  }

  /** Waits for the error of a field, found as a screen reader would find it. */
  async errorBeside(label: string): Promise<string | null> {
    const input = this.page.getByLabel(label).and(this.page.locator("[aria-invalid=true]"));
    const id = await input.getAttribute("aria-describedby");
    return this.page.locator(`#${id ?? ""}`).textContent();
  }
}

export interface Shop {
  network: Network;
  admin: (...command: string[]) => void;
  /** Makes an account, and gives a client that goes round the network with its token. */
  signUp: (email: string) => Promise<ApiClient>;
  /** Opens the page. All tabs share their cookies. */
  open: () => Promise<Tab>;
}

/** A newly stocked shop. The test fails if its page throws, or calls any other site. */
export async function startShop(test: TestContext): Promise<Shop> {
  const [program, db] = [binary("shop", "CALLSPEC_SHOP_BIN"), join(scratch(), "shop.db")];
  const child = spawn(program, ["--port", "0", "--db", db], {
    stdio: ["ignore", "pipe", "ignore"],
  });
  test.after(() => child.kill("SIGKILL"));
  await once(child, "spawn");
  const [line] = (await once(createInterface(child.stdout), "line")) as [string];
  const direct = line.slice(line.indexOf("http://"));

  const network = new Network(direct);
  await once(network.server.listen(0, "127.0.0.1"), "listening");
  const origin = `http://127.0.0.1:${(network.server.address() as AddressInfo).port}`;

  const context = (await openBrowser(test)).context();
  const faults: string[] = [];
  context.on("weberror", (error) => faults.push(error.error().message));
  context.on("request", (sent) => sent.url().startsWith(origin) || faults.push(sent.url()));
  test.after(() => {
    network.server.close().closeAllConnections();
    assert.deepEqual(faults, []);
  });

  return {
    network,
    admin: (...command) => execFileSync(program, ["--db", db, "admin", ...command]),
    signUp: async (email) => {
      const baseUrl = `${direct}/v1`;
      const session = await new ApiClient({ baseUrl }).signUp({ email, password: PASSWORD });
      assert.ok(session.ok);
      const headers = { authorization: `Bearer ${session.value.token}` };
      return new ApiClient({ baseUrl, headers });
    },
    open: async () => {
      const page = await context.newPage();
      await page.goto(origin);
      return new Tab(page);
    },
  };
}
