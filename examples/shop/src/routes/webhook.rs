//! A payment provider's webhook. It signs raw bytes, so it is a plain axum route, yet it fails
//! with the same types as the others.

use axum::Router;
use axum::body::Bytes;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode};
use axum::routing::post;
use callspec::{Failure, err, fail};
use hmac::{Hmac, KeyInit, Mac};
use serde::Deserialize;
use sha2::Sha256;

use crate::service::{SettleError, Shop};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Payment {
    order_id: u32,
}

/// `POST /webhooks/payment`, with the body's HMAC-SHA256 in hexadecimal in `X-Signature`.
pub fn router(shop: Shop, secret: Option<String>) -> Router {
    let secret = secret.filter(|secret| !secret.is_empty());
    let key = secret.map(|secret| {
        Hmac::new_from_slice(secret.as_bytes()).expect("HMAC takes a key of any length")
    });
    Router::new().route("/webhooks/payment", post(payment)).with_state((shop, key))
}

async fn payment(
    State((shop, key)): State<(Shop, Option<Hmac<Sha256>>)>,
    headers: HeaderMap,
    body: Bytes,
) -> Result<StatusCode, Failure<SettleError>> {
    let key = key.ok_or_else(|| err::service_unavailable().message("no webhook secret is set"))?;
    let signature = headers.get("x-signature").and_then(|header| hex::decode(header).ok());
    if key.chain_update(&body).verify_slice(&signature.unwrap_or_default()).is_err() {
        fail!(err::forbidden().message("the signature does not match"));
    }
    let payment: Payment =
        serde_json::from_slice(&body).map_err(|_| err::validation([("orderId", "is required")]))?;
    shop.mark_paid(payment.order_id).await?;
    Ok(StatusCode::NO_CONTENT)
}
