//! Browsing, which needs no account.

use axum::extract::State;
use callspec::{Events, err, fail, group, route};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::ById;
use crate::model::{Product, Stock};
use crate::service::{Shop, StockWatcher};
use crate::storage::StorageError;

/// Which products to list.
#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Search {
    /// A part of the name. Leave it out for all products.
    #[serde(default)]
    #[schemars(length(max = 100))]
    pub search: String,
}

/// What is for sale.
#[group(auth = none, internal(StorageError), tags("catalogue"))]
pub mod products {
    use super::*;

    /// List products
    #[route(get = "/products", mcp)]
    pub async fn list_products(input: Search, State(shop): State<Shop>) -> Result<Vec<Product>, _> {
        Ok(shop.products(input.search).await?)
    }

    /// Fetch one product
    #[route(get = "/products/{id}", mcp)]
    pub async fn get_product(input: ById, State(shop): State<Shop>) -> Result<Product, _> {
        Ok(shop.product(input.id).await?.ok_or_else(err::not_found)?)
    }

    /// Follow the stock
    ///
    /// First comes an event for each product, and then one for each change. It goes on until you
    /// hang up or the shop stops.
    #[route(get = "/stock")]
    pub async fn watch_stock(events: Events<Stock>, State(shop): State<Shop>) -> Result<(), _> {
        let mut watcher = StockWatcher::new(shop);
        loop {
            let changes = tokio::select! {
                changes = watcher.changes() => changes?,
                closed = events.closed() => fail!(closed),
            };
            for stock in changes {
                events.send(stock).await?;
            }
        }
    }
}
