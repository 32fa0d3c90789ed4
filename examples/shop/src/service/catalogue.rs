//! Products, and their photos.

use sha2::{Digest, Sha256};

use super::Shop;
use crate::model::{Photo, Product};
use crate::storage::{StorageError, Tables};

/// Why a photo was not stored.
#[derive(Debug, thiserror::Error, callspec::Errors)]
pub enum PhotoError {
    /// The file is not a JPEG, PNG or WebP image.
    #[error("not a JPEG, PNG or WebP image")]
    #[callspec(status = 422)]
    NotAnImage,
    /// The catalogue has no such product.
    #[error("there is no product {0}")]
    #[callspec(not_found)]
    NoProduct(u32),
    /// The database failed.
    #[error(transparent)]
    #[callspec(internal)]
    Storage(#[from] StorageError),
}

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

    /// Gives a product a photo, in place of any that it had.
    pub async fn set_photo(&self, id: u32, content: Vec<u8>) -> Result<Product, PhotoError> {
        let media_type = image_type(&content).ok_or(PhotoError::NotAnImage)?.to_owned();
        let store = move |tables: &Tables<'_>| {
            let product = tables.product(id)?.ok_or(PhotoError::NoProduct(id))?;
            let digest = hex::encode(Sha256::digest(&content));
            tables.set_photo(id, &digest, &Photo { media_type, content })?;
            Ok(Product { photo: Some(digest), ..product })
        };
        self.storage.transaction(store).await
    }

    /// The photo with this digest.
    pub async fn photo(&self, digest: String) -> Result<Option<Photo>, StorageError> {
        self.storage.transaction(move |tables| tables.photo(&digest)).await
    }
}

/// Goes by a file's first bytes, not by what its sender claims. SVG is left out: it can hold scripts.
fn image_type(content: &[u8]) -> Option<&'static str> {
    if content.starts_with(b"\xFF\xD8\xFF") {
        Some("image/jpeg")
    } else if content.starts_with(b"\x89PNG\r\n\x1A\n") {
        Some("image/png")
    } else if content.starts_with(b"RIFF") && content.get(8..12) == Some(b"WEBP") {
        Some("image/webp")
    } else {
        None
    }
}
