// The client, and the token that it sends.

import { ApiClient } from "../generated/api.js";

const TOKEN = "token";

export const api = new ApiClient({
  baseUrl: "v1",
  headers: () => {
    const token = sessionStorage.getItem(TOKEN);
    return token === null ? {} : { authorization: `Bearer ${token}` };
  },
});

/** Sends `change` when the user signs in or out. */
export const session = new EventTarget();

export function isSignedIn(): boolean {
  return sessionStorage.getItem(TOKEN) !== null;
}

export function setToken(token: string | null): void {
  if (token === null) sessionStorage.removeItem(TOKEN);
  else sessionStorage.setItem(TOKEN, token);
  session.dispatchEvent(new Event("change"));
}
