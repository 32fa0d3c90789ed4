//! The same API on each framework, set up as its own documentation recommends.

pub mod actix;
pub mod axum;
pub mod callspec;
pub mod dropshot;
pub mod reflectapi;
