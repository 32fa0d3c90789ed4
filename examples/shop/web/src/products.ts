// The products, with their stock as it is now.

import type { Product } from "../generated/api.js";
import { byId, element, price } from "./dom.js";
import { forgive } from "./form.js";
import { Loader } from "./loader.js";
import { api } from "./session.js";

interface Row {
  product: Product;
  quantity: HTMLInputElement;
  label: HTMLElement;
  photo: HTMLElement;
}

export const rows = new Map<number, Row>();

export const catalogue = new Loader("products-status", async (ask, wanted) => {
  const result = await ask((signal) => api.listProducts({}, signal));
  if (!result.ok) return result;
  result.value.forEach(showProduct);
  byId("checkout", HTMLElement).hidden = rows.size === 0;
  byId("no-products", HTMLElement).hidden = rows.size > 0;
  if (!document.hidden) void followStock(wanted);
  return undefined;
});

async function followStock(wanted: AbortSignal): Promise<void> {
  for await (const step of api.watchStock({}, wanted)) {
    if (wanted.aborted) return;
    if (!step.done) showStock(step.event.productId, step.event.stock);
    // However it ended, the next load shows whether the shop is there.
    else catalogue.retrySoon();
  }
}

export function showStock(id: number, stock: number): void {
  const row = rows.get(id);
  if (row) showProduct({ ...row.product, stock });
}

/** What has been typed stays, and so does the focus. */
function showProduct(product: Product): void {
  const row = rows.get(product.id) ?? addRow(product);
  // "We have only 2 left" may no longer be true.
  if (row.product.stock !== product.stock) forgive(row.quantity);
  row.product = product;
  const stock = product.stock > 0 ? `${product.stock} in stock` : "sold out";
  const facts = element("small", {}, element("b", {}, price(product.priceCents)), ` ${stock}`);
  row.label.replaceChildren(product.name, facts);
  const src = product.photo && `v1/photos/${product.photo}`;
  row.photo.replaceChildren(src ? element("img", { src, alt: "" }) : product.name.charAt(0));
}

function addRow(product: Product): Row {
  const id = `quantity-${product.id}`;
  const row = {
    product,
    quantity: element("input", { id, type: "number", min: "0", placeholder: "0" }),
    label: element("label", { for: id }),
    photo: element("span", { class: "photo", "aria-hidden": "true" }),
  };
  const error = element("p", { id: `${id}-error`, class: "error" });
  const item = element("li", {}, row.photo, row.label, row.quantity, error);
  byId("products", HTMLElement).append(item);
  byId("photo-product", HTMLSelectElement).add(new Option(product.name, `${product.id}`));
  rows.set(product.id, row);
  return row;
}
