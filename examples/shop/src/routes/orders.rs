//! The caller's orders.

use axum::extract::State;
use axum::http::header::CACHE_CONTROL;
use callspec::{Auth, Download, ResponseHeaders, err, group, route};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Audit, ById, export};
use crate::model::{Item, Order, User};
use crate::service::{CheckoutError, SettleError, Shop};
use crate::storage::StorageError;

/// What to order.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Basket {
    /// Entries for the same product add up.
    #[schemars(length(min = 1, max = 50))]
    pub items: Vec<Item>,
    /// Any text that is new for each order, such as a UUID. If you get no reply, call again with the
    /// same key and items: the order is placed only once.
    // It is a field and not a header, since an agent chooses only the arguments of a tool.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(length(min = 1, max = 100))]
    pub idempotency_key: Option<String>,
}

/// Buying.
#[group(auth = User, internal(StorageError), tags("orders"))]
pub mod purchases {
    use super::*;

    /// Place an order
    ///
    /// Either every item is set aside, or none is.
    #[route(errors(CheckoutError), around(Audit), mcp(destructive = false))]
    pub async fn place_order(
        input: Basket,
        Auth(user): Auth<User>,
        State(shop): State<Shop>,
    ) -> Result<Order, _> {
        Ok(shop.place_order(user.id, input.items, input.idempotency_key).await?)
    }

    /// List your orders, newest first
    #[route(read_only, mcp)]
    pub async fn list_orders(
        Auth(user): Auth<User>,
        State(shop): State<Shop>,
    ) -> Result<Vec<Order>, _> {
        Ok(shop.orders(user.id).await?)
    }

    /// Fetch one of your orders
    #[route(read_only, mcp)]
    pub async fn get_order(
        input: ById,
        Auth(user): Auth<User>,
        State(shop): State<Shop>,
    ) -> Result<Order, _> {
        Ok(shop.order(user.id, input.id).await?.ok_or_else(err::not_found)?)
    }

    /// Cancel an order that is not yet paid
    #[route(errors(SettleError), idempotent, around(Audit), mcp(destructive))]
    pub async fn cancel_order(
        input: ById,
        Auth(user): Auth<User>,
        State(shop): State<Shop>,
    ) -> Result<Order, _> {
        Ok(shop.cancel_order(user.id, input.id).await?)
    }

    /// Download your orders as CSV
    ///
    /// It has a row for each item, oldest first.
    #[route(get = "/orders.csv")]
    pub async fn export_orders(
        Auth(user): Auth<User>,
        headers: ResponseHeaders,
        State(shop): State<Shop>,
    ) -> Result<Download, _> {
        let csv = export::csv(&user, &shop.order_lines(user.id).await?);
        headers.insert(CACHE_CONTROL, "no-store");
        Ok(Download::bytes(csv).name("orders.csv").content_type("text/csv; charset=utf-8"))
    }
}
