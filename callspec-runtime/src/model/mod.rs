//! JSON Schema, reduced to a form in which each value has one plain description.
//!
//! Reading does away with `allOf`, `$ref`, lists of types and keywords that stand beside a union.
//! Whatever cannot be expressed is left out, and a keyword only ever narrows a schema, so the
//! result may admit more values than the document does but never fewer.

#![allow(missing_docs, reason = "for the command, and not public API")]

mod conjunction;
mod graph;
mod keywords;
mod read;
mod schema;
mod types;
mod union;

pub(crate) use keywords::Parts;
pub use read::Reader;
pub use schema::{Array, Bound, Field, Kind, Notes, Numeric, Object, Schema, Size, Text, order};
pub use schema::{SIGNED, UNSIGNED};
pub use types::{Direction, Named, TypeId, Types};
pub use union::{Mark, Tagging, Union, Variant};
