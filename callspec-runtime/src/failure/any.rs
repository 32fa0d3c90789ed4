//! A failure whose type is not known at compile time.

use super::Fault;

/// Any builtin or domain error: what [`Options::handle_unhandled`](crate::Options::handle_unhandled)
/// answers with. Make one with `.into()`.
#[derive(Debug)]
pub struct AnyFailure(pub(crate) Box<dyn Fault>);

impl<E: Fault> From<E> for AnyFailure {
    fn from(error: E) -> Self {
        Self(Box::new(error))
    }
}
