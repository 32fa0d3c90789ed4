//! Browsing, which needs no account.

use axum::extract::State;
use callspec::{err, group, route};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::ById;
use crate::model::Product;
use crate::service::Shop;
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
#[group(auth = none, internal(StorageError), tags("catalogue"), mcp(read_only))]
pub mod products {
    use super::*;

    /// List products
    #[route]
    pub async fn list_products(input: Search, State(shop): State<Shop>) -> Result<Vec<Product>, _> {
        Ok(shop.products(input.search).await?)
    }

    /// Fetch one product
    #[route]
    pub async fn get_product(input: ById, State(shop): State<Shop>) -> Result<Product, _> {
        Ok(shop.product(input.id).await?.ok_or_else(err::not_found)?)
    }
}
