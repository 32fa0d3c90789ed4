//! The caller's orders.

use axum::extract::State;
use callspec::{Auth, err, group, route};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::ById;
use crate::model::{Item, Order, User};
use crate::service::{CheckoutError, OrderClosed, Shop};
use crate::storage::StorageError;

/// What to order.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Basket {
    /// One entry for each product.
    #[schemars(length(min = 1, max = 50))]
    pub items: Vec<Item>,
}

/// Buying.
#[group(auth = User, internal(StorageError), tags("orders"))]
pub mod purchases {
    use super::*;

    /// Place an order
    ///
    /// Either every item is set aside, or none is.
    #[route(errors(CheckoutError), mcp(destructive = false))]
    pub async fn place_order(
        input: Basket,
        Auth(user): Auth<User>,
        State(shop): State<Shop>,
    ) -> Result<Order, _> {
        Ok(shop.place_order(user.id, input.items).await?)
    }

    /// List your orders, newest first
    #[route(mcp(read_only))]
    pub async fn list_orders(
        Auth(user): Auth<User>,
        State(shop): State<Shop>,
    ) -> Result<Vec<Order>, _> {
        Ok(shop.orders(user.id).await?)
    }

    /// Fetch one of your orders
    #[route(mcp(read_only))]
    pub async fn get_order(
        input: ById,
        Auth(user): Auth<User>,
        State(shop): State<Shop>,
    ) -> Result<Order, _> {
        Ok(shop.order(user.id, input.id).await?.ok_or_else(err::not_found)?)
    }

    /// Cancel an order that is not yet paid
    #[route(errors(OrderClosed), mcp(destructive, idempotent))]
    pub async fn cancel_order(
        input: ById,
        Auth(user): Auth<User>,
        State(shop): State<Shop>,
    ) -> Result<Order, _> {
        Ok(shop.cancel_order(user.id, input.id).await?)
    }
}
