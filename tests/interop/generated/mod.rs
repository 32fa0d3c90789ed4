//! The generated Rust client. `tests/python` and `tests/wasm` have the others.

mod current;
mod manual;
mod office;
mod types;
mod vectors;

use callspec::client::Client;

/// What the command writes. They are laid out for rustfmt's defaults, not for our settings.
#[rustfmt::skip]
pub mod modules {
    pub mod awkward;
    pub mod chat;
    pub mod corners;
    pub mod gallery;
    pub mod notes;
    pub mod office;
    pub mod signup;
}

/// A client of a new office, with no credential.
async fn office_client() -> Client {
    let address = support::http::serve(support::office::router().unwrap()).await;
    Client::new(format!("http://{address}/office")).unwrap()
}
