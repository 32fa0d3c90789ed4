//! What the shop deals in. The doc comments here are also those of the contract.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A customer.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct User {
    /// Never changes.
    pub id: u32,
    /// In lower case.
    pub email: String,
    /// What the shop calls them.
    pub nickname: Option<String>,
}

/// Something for sale.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Product {
    /// Never changes.
    pub id: u32,
    /// As on the shelf.
    pub name: String,
    /// The price of one.
    pub price_cents: u32,
    /// How many are left.
    pub stock: u32,
}

/// Some of one product.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Item {
    /// The product.
    pub product_id: u32,
    /// How many.
    #[schemars(range(min = 1, max = 100))]
    pub quantity: u32,
}

/// Where an order stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum OrderStatus {
    /// The stock is set aside, and the payment is awaited.
    Placed,
    /// The payment has arrived.
    Paid,
    /// The stock is back on the shelf.
    Cancelled,
}

/// A purchase.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Order {
    /// Never changes.
    pub id: u32,
    /// Where the order stands.
    pub status: OrderStatus,
    /// What was ordered.
    pub items: Vec<Item>,
    /// At the prices of the time of ordering.
    pub total_cents: i64,
}
