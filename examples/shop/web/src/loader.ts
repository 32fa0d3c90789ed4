// Loading a part of the page. It says when that is under way or has failed, and tries again.

import type { CommonFailure } from "../generated/api.js";
import { describe, whileWanted } from "./calls.js";
import type { Ask } from "./calls.js";
import { byId, element } from "./dom.js";
import { announce, expire } from "./session.js";

/** Shows what it gets, or else gives the failure. */
type Load = (ask: Ask, wanted: AbortSignal) => Promise<CommonFailure | undefined>;

const RETRY_MILLISECONDS = 3000;

export class Loader {
  readonly #status: HTMLElement;
  readonly #load: Load;
  #run = new AbortController();
  #isRetrying = false;

  constructor(statusId: string, load: Load) {
    this.#status = byId(statusId, HTMLElement);
    this.#load = load;
  }

  /** Loads a part that shows nothing yet. */
  start(): void {
    this.#status.replaceChildren(element("p", { class: "loading" }, "Loading…"));
    this.refresh();
  }

  /** Loads behind what is shown. It takes the place of any load that is under way. */
  refresh(): void {
    this.stop();
    this.#run = new AbortController();
    const wanted = this.#run.signal;
    void whileWanted(wanted, async (ask) => {
      const failure = await this.#load(ask, wanted);
      if (wanted.aborted) return;
      if (failure === undefined) this.#succeed();
      else if (failure.code === "UNAUTHORIZED") expire();
      else this.#fail(failure);
    });
  }

  stop(): void {
    this.#run.abort();
  }

  retrySoon(): void {
    const wanted = this.#run.signal;
    this.#isRetrying = true;
    setTimeout(() => {
      if (!wanted.aborted) this.refresh();
    }, RETRY_MILLISECONDS);
  }

  #succeed(): void {
    this.#status.replaceChildren();
    if (!this.#isRetrying) return;
    this.#isRetrying = false;
    announce("recovered");
  }

  #fail(failure: CommonFailure): void {
    this.retrySoon();
    const text = describe(failure);
    // Writing it again would take the focus off the button, and have a screen reader repeat it.
    if (this.#status.firstChild?.textContent === text) return;
    const retry = element("button", { type: "button", class: "quiet" }, "Try again");
    retry.addEventListener("click", () => {
      this.start();
    });
    this.#status.replaceChildren(element("p", { class: "failed" }, text), retry);
  }
}
