//! The HTTP surface: routes and documents on an axum `Router`, and the same edge for plain routes.

mod documents;
mod layer;
mod mount;
mod response;
mod service;

pub use layer::{Edge, EdgeLayer};
pub use response::respond;
