//! What every failure type says about itself.

use std::any::Any;
use std::convert::Infallible;
use std::error::Error;
use std::fmt;

use http::StatusCode;

use super::checks::same;
use super::{Envelope, Failure, FailureEnum, Internal};
use crate::schema::SchemaFn;

/// One code, as the contract describes it.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub struct ErrorCode {
    pub code: &'static str,
    pub status: u16,
    pub doc: &'static str,
    pub data: Data,
    /// Names the type that declares the code. It is text, as a constant cannot compare `TypeId`s.
    pub owner: &'static str,
}

impl ErrorCode {
    /// Whether both are one declaration, and not just two with the same code.
    pub(crate) const fn is(&self, other: &Self) -> bool {
        same(self.code, other.code) && same(self.owner, other.owner)
    }

    pub(super) fn status_code(&self) -> StatusCode {
        StatusCode::from_u16(self.status).expect("statuses are checked at compile time")
    }

    /// The codes of a route's errors, each once: two unions may share a member.
    pub(crate) fn distinct(
        errors: &'static [&'static [Self]],
    ) -> impl Iterator<Item = &'static Self> {
        let mut seen = std::collections::HashSet::new();
        errors.iter().copied().flatten().filter(move |entry| seen.insert(entry.code))
    }
}

/// What comes with a code.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub enum Data {
    None,
    Required(SchemaFn),
    Optional(SchemaFn),
}

impl Data {
    pub(crate) fn schema(self) -> Option<SchemaFn> {
        match self {
            Self::None => None,
            Self::Required(schema) | Self::Optional(schema) => Some(schema),
        }
    }

    pub(crate) fn is_required(self) -> bool {
        matches!(self, Self::Required(_))
    }
}

/// A failure that the edge can send. It is object safe, so the edge is compiled only once.
#[doc(hidden)]
pub trait Fault: Any + Error + Send + Sync {
    /// The code that this value is sent under.
    fn entry(&self) -> &'static ErrorCode;

    /// Writes the body.
    fn write(&self, reply: &mut Envelope) -> Result<(), Internal> {
        reply.without_data()
    }

    /// The builtin that this is, or that it stands for.
    fn to_builtin(&self) -> Option<Failure> {
        None
    }

    /// The fields of a variant that is marked `internal`, for hooks to downcast.
    fn causes(&self) -> Vec<&dyn Any> {
        Vec::new()
    }
}

#[doc(hidden)]
impl dyn Fault {
    pub fn code(&self) -> &'static str {
        self.entry().code
    }

    pub fn status(&self) -> StatusCode {
        self.entry().status_code()
    }

    /// The causes of a variant that is `transparent` over this error.
    pub fn with_causes(&self) -> Vec<&dyn Any> {
        [vec![self as &dyn Any], self.causes()].concat()
    }
}

impl Fault for Infallible {
    fn entry(&self) -> &'static ErrorCode {
        match *self {}
    }
}

/// A type that `errors(..)` can list: one made by [`define_errors!`](crate::define_errors), or one
/// that derives [`Errors`](crate::Errors).
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a domain error",
    label = "if callers should see `{Self}`, give it `#[derive(callspec::Errors)]`; if they should get an opaque 500, move it to `internal(..)`",
    note = "`Failure<E>` and a route's own enum are not listed themselves: list the errors in them"
)]
pub trait DomainError: Fault + Sized {
    #[doc(hidden)]
    const CODES: &'static [ErrorCode];

    /// Whether this, or a member of it, derives `Errors` and has a variant that is not `internal`.
    #[doc(hidden)]
    const DERIVES_REFUSALS: bool = false;

    /// Generated code names a listed type only as `<T as DomainError>::..`. A wrong type then fails
    /// in the same words wherever it is used, and the compiler prints those words once. A plain
    /// coercion to `&dyn Fault` would add a second error, about `Fault`.
    #[doc(hidden)]
    const AS_FAULT: fn(&Self) -> &dyn Fault = |error| error;

    /// Puts the error in its variant of `F`. A type that may stand for a builtin sorts it first.
    #[doc(hidden)]
    #[track_caller]
    fn declare_as<F: FailureEnum>(self, variant: fn(Self) -> F) -> F {
        variant(self)
    }

    /// The code that callers see.
    fn code(&self) -> &'static str {
        <dyn Fault>::code(self)
    }

    /// The HTTP status that comes with the code.
    fn status(&self) -> StatusCode {
        <dyn Fault>::status(self)
    }
}

/// The `Display` of a declared error: its code, and the first line of its doc comment.
pub fn describe(error: &dyn Fault, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    let ErrorCode { code, doc, .. } = error.entry();
    f.write_str(code)?;
    doc.trim().lines().take(1).try_for_each(|summary| write!(f, ": {summary}"))
}
