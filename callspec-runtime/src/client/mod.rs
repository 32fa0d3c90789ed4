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

mod builtins;
mod calls;
mod contract;
mod download;
mod error;
mod events;
mod guess;
pub(crate) mod headers;
#[cfg_attr(target_family = "wasm", path = "browser.rs")]
#[cfg_attr(not(target_family = "wasm"), path = "native/mod.rs")]
pub(crate) mod platform;
mod read;
mod response;
mod settings;
mod shape;
mod sse;
#[cfg(feature = "opentelemetry")]
mod trace;
pub(crate) mod transport;
mod upload;

pub use contract::{Contract, Downloadable, Readable, Single, Streaming, Uploading};
pub use download::IncomingFile;
pub use error::{CallError, NetworkError, SetupError};
pub use events::{EventStream, Step};
pub use response::{Head, UnknownResponse};
pub use settings::Client;
pub use upload::{OutgoingFile, WithFiles};

#[doc(inline)]
pub use crate::__contract as contract;
#[doc(inline)]
pub use crate::failure::FailureEnum;
#[cfg(feature = "server")]
pub use crate::test_client::TestClient;

/// What generated code names.
#[doc(hidden)]
pub mod expansion {
    pub use crate::__contract as contract;

    /// What `contract!` names.
    pub mod client {
        pub use crate::client::contract::{Description, NoSchema, SchemaOf};
        pub use crate::client::upload::{Many, One, Optional};
        pub use crate::failure::decode::Declared;
    }
}
