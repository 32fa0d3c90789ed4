// Finding out who is here, and signing up and in.

import type { Ask } from "./calls.js";
import { byId } from "./dom.js";
import { Form } from "./form.js";
import { Loader } from "./loader.js";
import { api, setCustomer, switchCustomer } from "./session.js";

const email = byId("email", HTMLInputElement);
const password = byId("password", HTMLInputElement);

export const profile = new Loader("profile-status", async (ask) => {
  const result = await ask((signal) => api.getProfile({}, signal));
  if (!result.ok && result.code !== "UNAUTHORIZED") return result;
  setCustomer(result.ok ? result.value : null);
  return undefined;
});

export const account: Form = new Form("account", async (ask, button) => {
  const input = { email: email.value, password: password.value };
  const result =
    button?.id === "sign-up"
      ? await ask((signal) => api.signUp(input, signal))
      : await ask((signal) => api.signIn(input, signal));
  if (result.ok) {
    await enter(ask);
  } else if (result.code === "USER_EXISTS") {
    account.blame(email, `${result.data.email} already has an account.`);
  } else if (result.code === "WRONG_CREDENTIALS") {
    account.blame(password, "No account has that email and password.");
  } else {
    account.fail(result, (path) => [email, password].find(({ name }) => name === path));
  }
});

/** A browser drops a secure cookie without a word, so only another call shows that it has it. */
async function enter(ask: Ask): Promise<void> {
  const result = await ask((signal) => api.getProfile({}, signal));
  if (result.ok) {
    switchCustomer(result.value);
    byId("session-title", HTMLElement).focus();
  } else if (result.code === "UNAUTHORIZED") {
    account.say("Signing in needs cookies, which this browser refused. Is it on HTTPS?", "failed");
  } else {
    account.fail(result);
  }
}
