//! The same API on each framework, set up as its own documentation recommends.

#[cfg(feature = "servers")]
pub mod actix;
pub mod axum;
pub mod callspec;
#[cfg(feature = "servers")]
pub mod dropshot;
