// Submitting a form, and showing what went wrong where it went wrong.

import type { CommonFailure } from "../generated/api.js";
import { byId } from "./dom.js";
import { setToken } from "./session.js";

/** Finds the input that a field path of the contract stands for. */
type Fields = (path: string) => HTMLInputElement | undefined;

export class Form {
  readonly element: HTMLFormElement;

  /** A submit is ignored while the last is at work, so that a double click orders once. */
  constructor(id: string, submit: (button: HTMLElement | null) => Promise<void>) {
    this.element = byId(id, HTMLFormElement);
    this.element.addEventListener("submit", (event) => {
      event.preventDefault();
      if (this.element.hasAttribute("aria-busy")) return;
      this.clear();
      this.element.setAttribute("aria-busy", "true");
      void submit(event.submitter).finally(() => {
        this.element.removeAttribute("aria-busy");
        this.element.querySelector<HTMLElement>("[aria-invalid]")?.focus();
      });
    });
  }

  clear(): void {
    this.say("");
    for (const error of this.element.querySelectorAll(".error")) error.textContent = "";
    for (const input of this.element.querySelectorAll("input")) input.ariaInvalid = null;
  }

  say(text: string, tone: "fine" | "failed" = "fine"): void {
    const message = this.element.querySelector(".message");
    message?.classList.toggle("failed", tone === "failed");
    message?.replaceChildren(text);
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
    if (failure.code === "UNAUTHORIZED") setToken(null);
    this.say(describe(failure), "failed");
  }
}

function describe(failure: Exclude<CommonFailure, { code: "VALIDATION_ERROR" }>): string {
  switch (failure.code) {
    case "UNAUTHORIZED":
      return "Please sign in or create an account first.";
    case "FORBIDDEN":
      return "You may not do that.";
    case "NOT_FOUND":
    case "CONFLICT":
    case "ROUTE_NOT_FOUND":
      return "This page is out of date. Please reload it.";
    case "TOO_MANY_REQUESTS":
      return "That was too many tries. Please wait a minute.";
    case "NETWORK_ERROR":
    case "SERVICE_UNAVAILABLE":
      return "The shop cannot be reached. Please try again.";
    case "INTERNAL_ERROR":
      return `Something went wrong on our side. Reference: ${failure.data?.traceId ?? "none"}`;
    case "UNKNOWN_ERROR":
      return "Something went wrong. Please try again.";
  }
}
