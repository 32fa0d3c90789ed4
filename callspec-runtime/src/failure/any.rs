//! A failure whose type is not known at compile time.

use super::{Envelope, ErrorCode, Fault, err};

/// Any builtin or domain error: what [`Options::handle_unhandled`](crate::Options::handle_unhandled)
/// answers with. Make one with `.into()`.
#[derive(Debug)]
pub struct AnyFailure(Box<dyn Fault>);

impl AnyFailure {
    /// `None` unless a route with these errors may send it: a hook cannot add to a contract. It is
    /// not enough that the route has the code, as its `Busy` may promise data that this `Busy` lacks.
    pub(crate) fn envelope(&self, declared: &[&[ErrorCode]]) -> Option<Envelope> {
        let mut known = declared.iter().copied().flatten().chain(err::BUILTINS);
        let in_contract = known.any(|known| known.is(self.0.entry()));
        Envelope::failure(&*self.0).ok().filter(|_| in_contract)
    }
}

impl<E: Fault> From<E> for AnyFailure {
    fn from(error: E) -> Self {
        Self(Box::new(error))
    }
}
