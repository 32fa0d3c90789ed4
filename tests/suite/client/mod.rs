//! The Rust client and the test client.

mod calls;
mod data;
mod files;
mod headers;
mod in_process;
mod peer;
mod replies;
mod stream_vectors;
mod streams;

use axum::Router;
use callspec::client::{Client, TestClient};

/// A client over HTTP, and one in process.
async fn both(app: Router, base: &str) -> [Client; 2] {
    let address = support::http::serve(app.clone()).await;
    [Client::new(format!("http://{address}{base}")).unwrap(), TestClient::new(app, base).into()]
}

async fn office() -> [Client; 2] {
    both(support::office::router().unwrap(), "/office").await
}

async fn as_ann() -> [Client; 2] {
    office().await.map(|client| client.with_token("ann"))
}
