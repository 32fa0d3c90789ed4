//! Calling routes from Rust: [`Client`] over HTTP, and [`TestClient`] in process.
//!
//! A call gives the route's output or a [`CallError`], which holds the route's own failure enum. So
//! when a route gains an error, every exhaustive `match` on it stops compiling.
//!
//! ```
//! use callspec::client::{CallError, Client};
//! use callspec::{define_errors, fail, route};
//!
//! define_errors! {
//!     pub struct NameTaken { pub by: u32 }
//! }
//!
//! #[route(auth = none, errors(NameTaken))]
//! fn claim(input: String) -> Result<u32, _> {
//!     fail!(NameTaken { by: 7 })
//! }
//!
//! async fn owner(client: &Client, name: String) -> Result<u32, CallError<ClaimFailure>> {
//!     match client.call(ClaimRoute, &name).await {
//!         Err(CallError::Route(ClaimFailure::NameTaken(taken), _)) => Ok(taken.by),
//!         other => other,
//!     }
//! }
//! ```

mod contract;
mod error;
mod guess;
mod http;
mod in_process;
mod published;
mod reply;
mod request;
mod response;

pub use error::{CallError, NetworkError};
pub use http::{Client, SetupError};
pub use in_process::TestClient;
pub use response::{Head, UnknownResponse};

/// What generated code names.
#[doc(hidden)]
pub mod expansion {
    pub use super::contract::Contract;
    pub use crate::__contract as contract;
}
