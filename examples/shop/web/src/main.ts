// Keeps the parts of the page in step with the shop, and with who is using it.

import { account, profile } from "./account.js";
import { basket } from "./basket.js";
import { byId } from "./dom.js";
import { orderList, orders, showOrders } from "./orders.js";
import { photos } from "./photos.js";
import { catalogue } from "./products.js";
import { customer, on } from "./session.js";

/** Leaves nothing of one customer for the next to see. */
function showCustomer(): void {
  for (const form of [account, orders, photos]) form.element.reset();
  for (const form of [account, orders, photos, basket]) form.clear();
  showOrders();
  byId("who", HTMLElement).textContent = customer?.nickname ?? customer?.email ?? "";
  byId("profile", HTMLElement).hidden = customer !== undefined;
  account.element.hidden = customer !== null;
  orders.element.hidden = !customer;
  photos.element.hidden = !customer?.isShopkeeper;

  profile.stop();
  orderList.stop();
  if (customer === undefined) profile.start();
  else if (customer) orderList.start();
}

function refreshOrders(): void {
  if (customer) orderList.refresh();
}

function refresh(): void {
  catalogue.refresh();
  refreshOrders();
}

on("customer", showCustomer);
on("expired", () => {
  account.say("Your session has ended. Please sign in again.", "failed");
});
on("stale", refresh);
on("recovered", refreshOrders);

// A browser keeps only six connections to a server, so a tab that nobody sees gives up its stream.
document.addEventListener("visibilitychange", () => {
  if (document.hidden) catalogue.stop();
  else refresh();
});

catalogue.start();
showCustomer();
