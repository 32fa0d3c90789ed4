//! Saying which fields of a refused body are bad, and why.
//!
//! The full check knows what breaks the schema. What a type refuses by itself, as with `try_from`,
//! takes a [`search`], and its [`words`] are shown only if they do not give the value away.

pub(super) mod messages;
mod search;
mod words;

pub(super) use search::with_refusals;
