//! Field types for what plain JSON, or serde, loses on the way.

mod all_or_none;
mod int_string;
mod patch;
mod trimmed;

pub use all_or_none::AllOrNone;
pub(crate) use all_or_none::PLAIN_STRUCT;
pub use int_string::IntString;
pub(crate) use int_string::{is_int_string, refusal_of_int_string};
pub use patch::Patch;
pub use trimmed::Trimmed;
