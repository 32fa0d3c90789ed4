//! Handing JSON text to serde in one pass.
//!
//! A [`Cursor`] pulls values out of the text, and confirms each by a [`plan`] just before a
//! [`Reader`] gives it to serde. A client's plan confirms everything. The server makes its plans
//! from schemas, and so checks a body while it reads it.

mod cursor;
mod de;
mod key;
mod misread;
mod number;
pub(crate) mod plan;
mod variant;
pub(crate) mod watch;

pub(crate) use cursor::Cursor;
pub(super) use cursor::{MAX_DEPTH, borrow_from};
pub(crate) use de::Reader;
pub(crate) use misread::{Cause, Found, Misread, is_integer_type};
pub(crate) use number::keeps_digits;
