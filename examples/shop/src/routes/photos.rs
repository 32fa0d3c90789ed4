//! Photos of the products: a shopkeeper uploads them, and anyone may look.

use axum::extract::{FromRequestParts, State};
use axum::http::header::CACHE_CONTROL;
use axum::http::request::Parts;
use callspec::{Auth, Download, Failure, Internalize, ResponseHeaders, Upload};
use callspec::{err, fail, group, route};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{App, Audit, ById};
use crate::model::{Product, User};
use crate::service::{PhotoError, Shop};
use crate::storage::StorageError;

/// Names one photo.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct ByDigest {
    /// A product's `photo`.
    #[schemars(length(max = 64))]
    pub digest: String,
}

/// Admits only shopkeepers. As a guard, it refuses anyone else before their upload is read.
#[derive(Debug)]
pub struct Shopkeeper;

impl FromRequestParts<App> for Shopkeeper {
    type Rejection = Failure;

    async fn from_request_parts(request: &mut Parts, app: &App) -> Result<Self, Failure> {
        let Auth(user) = Auth::<User>::from_request_parts(request, app).await?;
        if !user.is_shopkeeper {
            fail!(err::forbidden().message("only a shopkeeper may do that"));
        }
        Ok(Self)
    }
}

/// Photos.
#[group(tags("catalogue"))]
pub mod pictures {
    use super::*;

    /// Set a product's photo
    ///
    /// Only a shopkeeper may. It must be a JPEG, PNG or WebP image of under 5 MiB.
    #[route(
        auth = User,
        put = "/products/{id}/photo",
        idempotent,
        guards(Shopkeeper),
        around(Audit),
        errors(PhotoError),
        body_limit = 5 << 20
    )]
    pub async fn set_photo(
        input: ById,
        photo: Upload,
        State(shop): State<Shop>,
    ) -> Result<Product, _> {
        Ok(shop.set_photo(input.id, photo.bytes().await.internal()?.into()).await?)
    }

    /// Fetch a photo
    ///
    /// Its path works as the `src` of an image.
    #[route(auth = none, get = "/photos/{digest}", internal(StorageError))]
    pub async fn get_photo(
        input: ByDigest,
        headers: ResponseHeaders,
        State(shop): State<Shop>,
    ) -> Result<Download, _> {
        let photo = shop.photo(input.digest).await?.ok_or_else(err::not_found)?;
        // Another photo has another digest, so a copy never goes stale.
        headers.insert(CACHE_CONTROL, "public, max-age=31536000, immutable");
        Ok(Download::bytes(photo.content).content_type(photo.media_type))
    }
}
