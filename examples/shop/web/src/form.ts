// Submitting a form, and showing what went wrong where it went wrong.

import type { CommonFailure } from "../generated/api.js";
import { describe, isOutage, whileWanted } from "./calls.js";
import type { Ask } from "./calls.js";
import { byId } from "./dom.js";
import { expire, on, visit } from "./session.js";

/** Finds the input that a field path of the contract stands for. */
type Fields = (path: string) => HTMLInputElement | undefined;

export class Form {
  readonly element: HTMLFormElement;
  #showsOutage = false;

  /** A submit is ignored while the last is at work. */
  constructor(id: string, submit: (ask: Ask, button: HTMLElement | null) => Promise<void>) {
    this.element = byId(id, HTMLFormElement);
    this.element.addEventListener("submit", (event) => {
      event.preventDefault();
      if (this.element.hasAttribute("aria-busy")) return;
      this.clear();
      this.element.setAttribute("aria-busy", "true");
      void whileWanted(visit.signal, (ask) => submit(ask, event.submitter)).finally(() => {
        this.element.removeAttribute("aria-busy");
        this.element.querySelector<HTMLElement>("[aria-invalid]")?.focus();
      });
    });
    on("recovered", () => {
      if (this.#showsOutage) this.say("The shop is back. Please do that once more.");
    });
  }

  clear(): void {
    this.say("");
    this.element.querySelectorAll("input").forEach(forgive);
  }

  say(text: string, tone: "fine" | "failed" = "fine"): void {
    const message = this.element.querySelector(".message");
    message?.classList.toggle("failed", tone === "failed");
    message?.replaceChildren(text);
    this.#showsOutage = false;
  }

  /** Shows the text beside its input, or under the form if there is none. */
  blame(input: HTMLInputElement | undefined, text: string): void {
    if (input === undefined) {
      this.say(text, "failed");
      return;
    }
    const error = byId(`${input.id}-error`, HTMLElement);
    error.textContent = text;
    input.ariaInvalid = "true";
    input.setAttribute("aria-describedby", error.id);
  }

  /**
   * For what is left once a route's own codes are handled. If the route gains another, the call of
   * this method stops compiling.
   */
  fail(failure: CommonFailure, fields: Fields = () => undefined): void {
    if (failure.code === "VALIDATION_ERROR") {
      for (const [path, problem] of Object.entries(failure.data)) {
        const input = fields(path);
        this.blame(input, `${input ? "This" : path} ${problem}.`);
      }
      return;
    }
    if (failure.code === "UNAUTHORIZED") expire();
    this.say(describe(failure), "failed");
    this.#showsOutage = isOutage(failure);
  }
}

/** Takes away the error beside an input. */
export function forgive(input: HTMLInputElement): void {
  byId(`${input.id}-error`, HTMLElement).textContent = "";
  input.ariaInvalid = null;
}
