//! The catalogue.

use rusqlite::{OptionalExtension, Row};

use super::{StorageError, Tables};
use crate::model::Product;

fn product(row: &Row<'_>) -> rusqlite::Result<Product> {
    Ok(Product {
        id: row.get("id")?,
        name: row.get("name")?,
        price_cents: row.get("price_cents")?,
        stock: row.get("stock")?,
    })
}

impl Tables<'_> {
    /// The products with `search` in their name.
    pub fn products(&self, search: &str) -> Result<Vec<Product>, StorageError> {
        let mut query = self
            .0
            .prepare("SELECT * FROM products WHERE instr(lower(name), lower(?)) ORDER BY id")?;
        Ok(query.query_map([search], product)?.collect::<Result<_, _>>()?)
    }

    /// One product.
    pub fn product(&self, id: u32) -> Result<Option<Product>, StorageError> {
        Ok(self.0.query_row("SELECT * FROM products WHERE id = ?", [id], product).optional()?)
    }

    /// Adds to a product's stock, or takes from it.
    pub fn change_stock(&self, id: u32, by: i64) -> Result<(), StorageError> {
        self.0.execute("UPDATE products SET stock = stock + ? WHERE id = ?", (by, id))?;
        Ok(())
    }
}
