//! The catalogue, and its photos.

use rusqlite::{OptionalExtension, Row};

use super::{StorageError, Tables};
use crate::model::{Photo, Product};

const PRODUCTS: &str =
    "SELECT products.*, digest FROM products LEFT JOIN photos ON product_id = id";

fn product(row: &Row<'_>) -> rusqlite::Result<Product> {
    Ok(Product {
        id: row.get("id")?,
        name: row.get("name")?,
        price_cents: row.get("price_cents")?,
        stock: row.get("stock")?,
        photo: row.get("digest")?,
    })
}

fn photo(row: &Row<'_>) -> rusqlite::Result<Photo> {
    Ok(Photo { media_type: row.get("media_type")?, content: row.get("content")? })
}

impl Tables<'_> {
    /// The products with `search` in their name.
    pub fn products(&self, search: &str) -> Result<Vec<Product>, StorageError> {
        let sql = format!("{PRODUCTS} WHERE instr(lower(name), lower(?)) ORDER BY id");
        Ok(self.0.prepare(&sql)?.query_map([search], product)?.collect::<Result<_, _>>()?)
    }

    /// One product.
    pub fn product(&self, id: u32) -> Result<Option<Product>, StorageError> {
        Ok(self.0.query_row(&format!("{PRODUCTS} WHERE id = ?"), [id], product).optional()?)
    }

    /// Adds to a product's stock, or takes from it.
    pub fn change_stock(&self, id: u32, by: i64) -> Result<(), StorageError> {
        self.0.execute("UPDATE products SET stock = stock + ? WHERE id = ?", (by, id))?;
        Ok(())
    }

    /// Stores a product's photo, in place of any that it had.
    pub fn set_photo(&self, id: u32, digest: &str, photo: &Photo) -> Result<(), StorageError> {
        let sql = "REPLACE INTO photos VALUES (?, ?, ?, ?)";
        self.0.execute(sql, (id, digest, &photo.media_type, &photo.content))?;
        Ok(())
    }

    /// The photo with this digest.
    pub fn photo(&self, digest: &str) -> Result<Option<Photo>, StorageError> {
        Ok(self.0.query_row("SELECT * FROM photos WHERE digest = ?", [digest], photo).optional()?)
    }
}
