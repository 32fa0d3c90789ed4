// Ordering. However often the customer taps, and whichever reply is lost, a basket is one order.

import type { Ask } from "./calls.js";
import { isOutage } from "./calls.js";
import { byId, price } from "./dom.js";
import { Form } from "./form.js";
import { rows, showStock } from "./products.js";
import { announce, api, on } from "./session.js";

/** It stays the same until we know which order it has placed. */
let idempotencyKey = newKey();

/** What to say of the last order, until the customer begins another. */
let confirmation: string | undefined;

export const basket = new Form("basket", placeOrder);

async function placeOrder(ask: Ask): Promise<void> {
  // What is not a number is sent on as NaN, to be refused beside its field.
  const chosen = [...rows.values()].filter(
    ({ quantity }) => quantity.validity.badInput || Number(quantity.value) !== 0,
  );
  if (chosen.length === 0) {
    // The second tap of two may come after the reply, and find the basket empty.
    if (confirmation) basket.say(confirmation);
    else basket.say("Choose at least one product.", "failed");
    return;
  }
  const items = chosen.map(({ product, quantity }) => ({
    productId: product.id,
    quantity: quantity.valueAsNumber,
  }));
  const result = await ask((signal) => api.placeOrder({ items, idempotencyKey }, signal));
  if (result.ok || result.code === "KEY_REUSED") idempotencyKey = newKey();

  if (result.ok) {
    // The reply to an earlier try was lost, and the customer has cancelled that order since.
    if (result.value.status === "cancelled") return placeOrder(ask);
    emptyBasket();
    confirmation = `Thank you. Order ${result.value.id} is placed.`;
    basket.say(confirmation);
  } else if (result.code === "KEY_REUSED") {
    const earlier = `Your earlier try did arrive, as order ${result.data.orderId}.`;
    basket.say(`${earlier} To have these items as well, order once more.`, "failed");
  } else if (result.code === "OUT_OF_STOCK") {
    const { productId, available } = result.data;
    const problem = available > 0 ? `We have only ${available} left.` : "This has just sold out.";
    showStock(productId, available);
    basket.blame(rows.get(productId)?.quantity, problem);
  } else if (result.code === "UNKNOWN_PRODUCT") {
    basket.blame(rows.get(result.data.productId)?.quantity, "We no longer sell this.");
  } else if (isOutage(result) || result.code === "UNKNOWN_ERROR") {
    basket.say("We could not confirm your order. Try again: you will not get it twice.", "failed");
  } else {
    basket.fail(result, (path) => chosen[Number(/^items\.(\d+)\./.exec(path)?.[1])]?.quantity);
  }
  announce("stale");
}

export function emptyBasket(): void {
  basket.element.reset();
  edited();
}

function edited(): void {
  confirmation = undefined;
  let cents = 0;
  for (const { product, quantity } of rows.values()) {
    cents += product.priceCents * Math.max(0, Math.trunc(Number(quantity.value)));
  }
  byId("total", HTMLElement).textContent = price(cents);
}

basket.element.addEventListener("input", edited);
on("customer", edited);

/** `crypto.randomUUID` would be missing on a page that is not secure. */
function newKey(): string {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}
