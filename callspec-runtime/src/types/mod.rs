//! Field types for what plain JSON loses on the way.

mod int_string;
mod patch;

pub use int_string::IntString;
pub(crate) use int_string::{SIGNED, UNSIGNED};
pub use patch::Patch;
