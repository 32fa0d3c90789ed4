//! The HTTP surface: routes and documents on an axum `Router`, and the same edge for plain routes.

pub(crate) mod documents;
mod layer;
mod mount;
pub(crate) mod response;
mod service;

pub use layer::{Edge, EdgeLayer};
pub use response::respond;
