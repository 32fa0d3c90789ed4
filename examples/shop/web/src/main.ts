// Keeps the parts of the page in step with the shop.

import { account } from "./account.js";
import { basket, showProducts } from "./basket.js";
import { forgetOrders, orders, showOrders } from "./orders.js";
import { isSignedIn, session } from "./session.js";

function refresh(): void {
  account.element.hidden = isSignedIn();
  orders.element.hidden = !isSignedIn();
  // An order names its products, so they come first.
  void showProducts().then(() => (isSignedIn() ? showOrders() : undefined));
}

session.addEventListener("change", () => {
  basket.say("");
  forgetOrders();
  refresh();
});
basket.element.addEventListener("ordered", refresh);
orders.element.addEventListener("cancelled", refresh);
refresh();
