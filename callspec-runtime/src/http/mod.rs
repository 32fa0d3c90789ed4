//! The HTTP surface: routes on an axum `Router`, and the same edge for plain routes.

pub(crate) mod documents;
mod events;
pub(crate) mod file;
mod layer;
pub(crate) mod response;
pub(crate) mod routing;
mod service;

pub use layer::{Edge, EdgeLayer};
pub use response::respond;
