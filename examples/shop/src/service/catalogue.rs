//! Products.

use super::Shop;
use crate::model::Product;
use crate::storage::StorageError;

impl Shop {
    /// The products with `search` in their name.
    pub async fn products(&self, search: String) -> Result<Vec<Product>, StorageError> {
        self.storage.transaction(move |tables| tables.products(&search)).await
    }

    /// One product.
    pub async fn product(&self, id: u32) -> Result<Option<Product>, StorageError> {
        self.storage.transaction(move |tables| tables.product(id)).await
    }

    /// Adds to a product's stock.
    pub async fn restock(&self, id: u32, quantity: u16) -> Result<Option<Product>, StorageError> {
        self.storage
            .transaction(move |tables| {
                tables.change_stock(id, quantity.into()).and_then(|()| tables.product(id))
            })
            .await
    }
}
