// Signing up and in.

import { byId } from "./dom.js";
import { Form } from "./form.js";
import { api, setToken } from "./session.js";

const email = byId("email", HTMLInputElement);
const password = byId("password", HTMLInputElement);

export const account: Form = new Form("account", async (button) => {
  const input = { email: email.value, password: password.value };
  const result = button?.id === "sign-up" ? await api.signUp(input) : await api.signIn(input);
  if (result.ok) {
    account.element.reset();
    setToken(result.value.token);
    byId("session-title", HTMLElement).focus();
  } else if (result.code === "USER_EXISTS") {
    account.blame(email, `${result.data.email} already has an account.`);
  } else if (result.code === "WRONG_CREDENTIALS") {
    account.blame(password, "No account has that email and password.");
  } else {
    account.fail(result, (path) => [email, password].find(({ name }) => name === path));
  }
});
