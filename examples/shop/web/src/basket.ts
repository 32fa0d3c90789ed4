// Browsing the products, and ordering some.

import type { Product } from "../generated/api.js";
import { byId, element, price } from "./dom.js";
import { Form } from "./form.js";
import { api } from "./session.js";

interface Row {
  product: Product;
  quantity: HTMLInputElement;
}

const rows = new Map<number, Row>();

export const basket: Form = new Form("basket", async () => {
  // What is not a number is sent on as NaN, to be refused beside its field.
  const chosen = [...rows.values()].filter(
    ({ quantity }) => quantity.validity.badInput || Number(quantity.value) !== 0,
  );
  if (chosen.length === 0) {
    basket.say("Choose at least one product.", "failed");
    return;
  }
  const result = await api.placeOrder({
    items: chosen.map(({ product, quantity }) => ({
      productId: product.id,
      quantity: quantity.valueAsNumber,
    })),
  });
  if (result.ok) {
    basket.element.reset();
    basket.say(`Thank you. Order ${result.value.id} is placed.`);
    basket.element.dispatchEvent(new Event("ordered"));
  } else if (result.code === "OUT_OF_STOCK") {
    const { productId, available } = result.data;
    basket.blame(rows.get(productId)?.quantity, `We have only ${available} left.`);
  } else if (result.code === "UNKNOWN_PRODUCT") {
    basket.blame(rows.get(result.data.productId)?.quantity, "We no longer sell this.");
  } else {
    basket.fail(result, (path) => chosen[Number(/^items\.(\d+)\./.exec(path)?.[1])]?.quantity);
  }
});

basket.element.addEventListener("input", showTotal);

function showTotal(): void {
  let cents = 0;
  for (const { product, quantity } of rows.values()) {
    cents += product.priceCents * Math.max(0, Math.trunc(Number(quantity.value)));
  }
  byId("total", HTMLElement).textContent = price(cents);
}

export function productName(id: number): string {
  return rows.get(id)?.product.name ?? `Product ${id}`;
}

/** Shows the products as they are now. What has been typed stays, and so does the focus. */
export async function showProducts(): Promise<void> {
  const result = await api.listProducts();
  if (!result.ok) {
    basket.fail(result);
    return;
  }
  for (const product of result.value) {
    const id = `quantity-${product.id}`;
    rows.set(product.id, { product, quantity: rows.get(product.id)?.quantity ?? addRow(id) });
    const stock = product.stock > 0 ? `${product.stock} in stock` : "sold out";
    byId(`${id}-label`, HTMLElement).replaceChildren(
      product.name,
      element("small", {}, `${price(product.priceCents)} · ${stock}`),
    );
  }
  showTotal();
}

function addRow(id: string): HTMLInputElement {
  const label = element("label", { id: `${id}-label`, for: id });
  const quantity = element("input", { id, type: "number", min: "0", placeholder: "0" });
  const error = element("p", { id: `${id}-error`, class: "error" });
  byId("products", HTMLElement).append(element("li", {}, label, quantity, error));
  return quantity;
}
