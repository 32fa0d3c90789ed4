//! Field types for what plain JSON loses on the way.

mod int_string;
mod patch;

pub use int_string::IntString;
pub(crate) use int_string::{RANGE_PROBE, SIGNED, UNSIGNED, is_int_string};
pub use patch::Patch;
