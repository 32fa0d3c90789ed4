// The client, and who is using the page. The session itself is a cookie that no script can read.

import { ApiClient } from "../generated/api.js";
import type { User } from "../generated/api.js";

export const api = new ApiClient({ baseUrl: "v1" });

/**
 * How the parts of the page hear of each other:
 * - `customer`: someone has signed in or out.
 * - `expired`: and that was not by their own choice.
 * - `stale`: the stock or the orders may have changed.
 * - `recovered`: the shop answers again.
 */
type News = "customer" | "expired" | "stale" | "recovered";

const news = new EventTarget();

export function on(name: News, listener: () => void): void {
  news.addEventListener(name, listener);
}

export function announce(name: News): void {
  news.dispatchEvent(new Event(name));
}

/** Null for a visitor, and undefined until the shop has said. */
export let customer: User | null | undefined;

/** Aborted when the customer changes, so that a late reply to one is never shown to the next. */
export let visit = new AbortController();

export function setCustomer(next: User | null | undefined): void {
  if (customer !== undefined) {
    visit.abort();
    visit = new AbortController();
  }
  customer = next;
  announce("customer");
}

/** For an `UNAUTHORIZED` reply. */
export function expire(): void {
  if (!customer) return;
  setCustomer(null);
  announce("expired");
}

// All tabs share the cookie, so each tells the others when it has changed it.
const tabs = new BroadcastChannel("session");
tabs.addEventListener("message", () => {
  setCustomer(undefined);
});

export function switchCustomer(next: User | null): void {
  setCustomer(next);
  tabs.postMessage("changed");
}
