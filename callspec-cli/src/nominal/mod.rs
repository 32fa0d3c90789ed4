//! A contract for languages in which each object and each union needs a declaration.
//!
//! The schema model says which values are valid. Python and Rust need none of its rules, only the
//! [`Type`] that a programmer would have written, and its name.

mod api;
mod lower;
mod names;
mod text;
mod types;

pub use api::{Api, Declaration, Endpoint, Failure};
pub use names::Style;
pub use text::{Doc, members, type_name};
pub use types::{Choice, Field, Format, Record, Tagging, Type, Variant};
