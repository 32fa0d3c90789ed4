// What a signed-in user sees: their orders, and the way out.

import type { Order } from "../generated/api.js";
import { productName } from "./basket.js";
import { byId, element, price } from "./dom.js";
import { Form } from "./form.js";
import { api, setToken } from "./session.js";

export const orders = new Form("session", async (button) => {
  const id = button?.dataset["order"];
  await (id === undefined ? signOut() : cancel(Number(id)));
});

async function signOut(): Promise<void> {
  const result = await api.signOut();
  if (result.ok) setToken(null);
  else orders.fail(result);
}

async function cancel(id: number): Promise<void> {
  const result = await api.cancelOrder({ id });
  if (result.ok) orders.say(`Order ${id} is cancelled.`);
  else if (result.code !== "ORDER_CLOSED") orders.fail(result);
  else orders.say(`Order ${id} is already ${result.data.status}.`, "failed");
  orders.element.dispatchEvent(new Event("cancelled"));
}

export async function showOrders(): Promise<void> {
  const [profile, list] = await Promise.all([api.getProfile(), api.listOrders()]);
  if (!profile.ok) {
    orders.fail(profile);
  } else if (!list.ok) {
    orders.fail(list);
  } else {
    byId("who", HTMLElement).textContent = profile.value.nickname ?? profile.value.email;
    byId("orders", HTMLElement).replaceChildren(...list.value.map(row));
    byId("no-orders", HTMLElement).hidden = list.value.length > 0;
  }
}

/** Leaves nothing of one user for the next to see. */
export function forgetOrders(): void {
  for (const id of ["who", "orders"]) byId(id, HTMLElement).replaceChildren();
  orders.clear();
}

function row({ id, status, items, totalCents }: Order): HTMLElement {
  const contents = items.map((item) => `${item.quantity} × ${productName(item.productId)}`);
  const summary = `Order ${id} · ${price(totalCents)} · ${status}`;
  const text = element("p", {}, summary, element("small", {}, contents.join("; ")));
  const button = { class: "quiet", "data-order": `${id}`, "aria-label": `Cancel order ${id}` };
  return element("li", {}, text, status === "placed" ? element("button", button, "Cancel") : "");
}
