//! Calls the shop from a browser. `run` writes `api.rs` from the shop's contract.

#[rustfmt::skip]
mod api;

use callspec::client::{CallError, Client, Step};
use wasm_bindgen::prelude::{JsError, wasm_bindgen};

/// Creates an account, and says how that went.
#[wasm_bindgen]
pub async fn sign_up(base_url: &str, email: String) -> Result<String, JsError> {
    let account = api::NewAccount { email, password: "correct horse battery".to_owned() };
    Ok(match Client::new(base_url)?.call(api::SignUpRoute, &account).await {
        Ok(session) => format!("welcome, {}", session.user.email),
        Err(CallError::Route(api::SignUpFailure::UserExists(taken), head)) => {
            format!("{}: {} is taken", head.status().as_u16(), taken.email)
        }
        Err(other) => other.code().to_owned(),
    })
}

/// The products of the first events of a stream that never ends.
#[wasm_bindgen]
pub async fn watch_stock(base_url: &str, events: usize) -> Result<Vec<u32>, JsError> {
    let mut stream = Client::new(base_url)?.stream(api::WatchStockRoute, &()).await?;
    let mut products = Vec::new();
    while products.len() < events {
        match stream.next().await.transpose()? {
            Some(Step::Event(stock)) => products.push(stock.product_id),
            Some(Step::Done(())) | None => return Err(JsError::new("the stream ended")),
        }
    }
    Ok(products)
}
