// What a signed-in customer sees: their orders, and the way out.

import type { Order, Product } from "../generated/api.js";
import { emptyBasket } from "./basket.js";
import type { Ask } from "./calls.js";
import { byId, element, price } from "./dom.js";
import { Form } from "./form.js";
import { Loader } from "./loader.js";
import { announce, api, customer, setCustomer, switchCustomer } from "./session.js";

export const orderList = new Loader("orders-status", async (ask) => {
  const [list, products, me] = await ask((signal) =>
    Promise.all([
      api.listOrders({}, signal),
      api.listProducts({}, signal),
      api.getProfile({}, signal),
    ]),
  );
  if (!list.ok) return list;
  if (!products.ok) return products;
  if (!me.ok) return me;
  // Signing in elsewhere, as in the explorer, changes the cookie without a word to this page.
  if (me.value.id !== customer?.id) setCustomer(me.value);
  else showOrders(list.value.map((order) => row(order, products.value)));
  return undefined;
});

/** Without rows, it shows neither orders nor that there are none. */
export function showOrders(rows?: HTMLElement[]): void {
  byId("orders", HTMLElement).replaceChildren(...(rows ?? []));
  byId("no-orders", HTMLElement).hidden = rows?.length !== 0;
  byId("export", HTMLElement).hidden = !rows?.length;
}

function row({ id, status, items, totalCents }: Order, products: Product[]): HTMLElement {
  const contents = items.map(({ productId, quantity }) => {
    const product = products.find((product) => product.id === productId);
    return element("small", {}, `${quantity} × ${product?.name ?? `product ${productId}`}`);
  });
  const summary = `Order ${id} · ${price(totalCents)} · ${status}`;
  const text = element("p", {}, summary, ...contents);
  const button = { class: "quiet", "data-order": `${id}`, "aria-label": `Cancel order ${id}` };
  return element("li", {}, text, status === "placed" ? element("button", button, "Cancel") : "");
}

export const orders = new Form("session", async (ask, button) => {
  const id = button?.dataset["order"];
  await (id === undefined ? signOut(ask) : cancel(ask, Number(id)));
});

async function signOut(ask: Ask): Promise<void> {
  const result = await ask((signal) => api.signOut({}, signal));
  if (result.ok || result.code === "UNAUTHORIZED") {
    emptyBasket();
    switchCustomer(null);
  } else {
    orders.fail(result);
  }
}

async function cancel(ask: Ask, id: number): Promise<void> {
  const result = await ask((signal) => api.cancelOrder({ id }, signal));
  if (!result.ok && result.code !== "ORDER_CLOSED") {
    orders.fail(result);
    return;
  }
  // After a second tap or a lost reply it is cancelled already, which is what was wanted.
  const { status } = result.ok ? result.value : result.data;
  if (status === "cancelled") orders.say(`Order ${id} is cancelled.`);
  else orders.say(`Order ${id} is already ${status}.`, "failed");
  announce("stale");
}
