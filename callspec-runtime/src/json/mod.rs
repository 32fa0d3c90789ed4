//! Reading and writing JSON, for the server and the clients alike.
//!
//! [`read`](mod@read) hands text to serde in one pass. A [`Node`] is for what one pass cannot do, and
//! keeps the text of each value, so that a [`Decimal`] can compare numbers without rounding them.

mod decimal;
pub(crate) mod path;
pub(crate) mod read;
#[cfg(feature = "client")]
mod reply;
mod tree;
mod write;

pub(crate) use decimal::Decimal;
pub(crate) use read::{Misread, Reader};
#[cfg(feature = "client")]
pub(crate) use reply::{ReadError, read, read_with};
pub(crate) use tree::{Content, Node, Run, members, quoted};
pub(crate) use write::{FIRST_CAPACITY, append};
