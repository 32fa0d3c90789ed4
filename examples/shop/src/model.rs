//! What the shop deals in. The doc comments here are also those of the contract.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A customer.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct User {
    /// Never changes.
    pub id: u32,
    /// In lower case.
    pub email: String,
    /// What the shop calls them.
    pub nickname: Option<String>,
    /// Whether they may change the catalogue.
    pub is_shopkeeper: bool,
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
    /// The digest by which `getPhoto` finds its photo, if it has one.
    pub photo: Option<String>,
}

/// How many of a product are left.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Stock {
    /// The product.
    pub product_id: u32,
    /// How many.
    pub stock: u32,
}

/// A picture of a product.
#[derive(Debug)]
pub struct Photo {
    /// Such as `image/png`.
    pub media_type: String,
    /// The file.
    pub content: Vec<u8>,
}

/// Some of one product.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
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

impl OrderStatus {
    /// Its name, as in the database and in an export.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Placed => "placed",
            Self::Paid => "paid",
            Self::Cancelled => "cancelled",
        }
    }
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

/// One item of an order, as a bookkeeper wants it.
#[derive(Debug)]
pub struct OrderLine {
    /// The order.
    pub order_id: u32,
    /// Where the order stands.
    pub status: OrderStatus,
    /// The product's name.
    pub product: String,
    /// How many.
    pub quantity: u32,
    /// The price of one, at the time of ordering.
    pub price_cents: u32,
}

/// An attempt to change something.
#[derive(Clone, Debug)]
pub struct AuditEntry {
    /// Who made it, if they were signed in.
    pub user_id: Option<u32>,
    /// How it came in: `http` or `mcp`.
    pub surface: String,
    /// Such as `cancelOrder`.
    pub action: String,
    /// As JSON.
    pub input: String,
    /// `OK`, or the code of the failure.
    pub outcome: String,
}
