//! What every failure type says about itself.

use std::convert::Infallible;
use std::error::Error;
use std::fmt;

use axum::http::StatusCode;

use super::{Envelope, Failure, Internal};
use crate::schema::SchemaFn;

/// One code, as the contract describes it.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub struct ErrorCode {
    pub code: &'static str,
    pub status: u16,
    pub doc: &'static str,
    pub data: Data,
}

/// What comes with a code.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub enum Data {
    None,
    Required(SchemaFn),
    Optional(SchemaFn),
}

/// A failure that the edge can send. It is object safe, so the edge is compiled only once.
#[doc(hidden)]
pub trait Fault: Error + Send + Sync + 'static {
    /// The code and its status.
    fn head(&self) -> (&'static str, u16);

    /// Adds the data, if there is any.
    fn write(&self, _reply: &mut Envelope) -> Result<(), Internal> {
        Ok(())
    }

    /// A copy, unless this is a domain error.
    fn to_builtin(&self) -> Option<Failure> {
        None
    }
}

#[doc(hidden)]
impl dyn Fault {
    pub fn code(&self) -> &'static str {
        self.head().0
    }

    pub fn status(&self) -> StatusCode {
        StatusCode::from_u16(self.head().1).expect("statuses are checked at compile time")
    }
}

impl Fault for Infallible {
    fn head(&self) -> (&'static str, u16) {
        match *self {}
    }
}

/// A type made by [`define_errors!`](crate::define_errors): one code, or a set of codes.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a domain error",
    label = "not a struct or enum made by `define_errors!`",
    note = "if callers should see this error, declare it in `define_errors!`",
    note = "if they should get an opaque 500, list it in `internal(..)` instead",
    note = "a failure enum is not listed itself: list its members, and pass it on with `?` or `widen`"
)]
pub trait DomainError: Fault + Sized {
    #[doc(hidden)]
    const CODES: &'static [ErrorCode];

    /// Generated code asks for nothing but these two constants. A wrong type then fails in the same
    /// words wherever it is used, and the compiler prints those words once.
    #[doc(hidden)]
    const AS_FAULT: fn(&Self) -> &dyn Fault = |error| error;

    /// The code that callers see.
    fn code(&self) -> &'static str {
        <dyn Fault>::code(self)
    }

    /// The HTTP status that comes with the code.
    fn status(&self) -> StatusCode {
        <dyn Fault>::status(self)
    }
}

/// The `Display` of a domain error: its code, and the first line of its doc comment.
pub fn describe<E: DomainError>(error: &E, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    let code = DomainError::code(error);
    let doc = E::CODES
        .iter()
        .find(|entry| entry.code == code)
        .and_then(|entry| entry.doc.trim().lines().next());
    f.write_str(code)?;
    doc.iter().try_for_each(|summary| write!(f, ": {summary}"))
}
