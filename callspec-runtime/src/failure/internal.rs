//! Internal errors: ordinary errors on their way to the edge, with their causes intact.

use std::any::Any;
use std::backtrace::{Backtrace, BacktraceStatus};
use std::error::Error;
use std::panic::Location;
use std::sync::Arc;
use std::{fmt, io};

use super::{Envelope, ErrorCode, Failure, Fault};

type BoxError = Box<dyn Error + Send + Sync>;

/// An error that callers must not see. The edge captures it, and answers with a trace id.
///
/// `{}` prints only `INTERNAL_ERROR`, with the cause as its [`source`](Error::source). `{:#}` prints
/// the causes on one line.
#[derive(Clone)]
pub struct Internal(Arc<Record>);

struct Record {
    cause: Cause,
    location: Option<&'static Location<'static>>,
    backtrace: Backtrace,
}

enum Cause {
    Boxed(BoxError),
    /// Kept whole, because its contents cannot be downcast once it is boxed.
    Anyhow(anyhow::Error),
    /// A variant that is marked `internal`.
    Variant(Box<dyn Fault>),
}

impl Internal {
    /// Wraps an error, an `anyhow::Error` or a message, and notes the caller's file and line.
    #[track_caller]
    pub fn new<E: Into<BoxError> + 'static>(cause: E) -> Self {
        let mut cause = Some(cause);
        let any: &mut dyn Any = &mut cause;
        if let Some(Some(already)) = any.downcast_mut::<Option<Self>>().map(Option::take) {
            return already;
        }
        let cause = match any.downcast_mut::<Option<anyhow::Error>>().and_then(Option::take) {
            Some(error) => Cause::Anyhow(error),
            None => Cause::Boxed(cause.expect("taken only above").into()),
        };
        Self::record(cause, Some(Location::caller()))
    }

    /// For what the runtime finds by itself, where its own file and line would only mislead.
    pub(crate) fn unplaced(cause: impl Into<BoxError>) -> Self {
        Self::record(Cause::Boxed(cause.into()), None)
    }

    pub(crate) fn unwritable(error: serde_json::Error) -> Self {
        Self::unplaced(anyhow::Error::new(error).context("the value cannot be written as JSON"))
    }

    pub(super) fn of_variant(
        error: Box<dyn Fault>,
        at: Option<&'static Location<'static>>,
    ) -> Self {
        Self::record(Cause::Variant(error), at)
    }

    pub(crate) fn from_panic(payload: &(dyn Any + Send)) -> Self {
        let message = (payload.downcast_ref::<&str>().copied())
            .or_else(|| payload.downcast_ref::<String>().map(String::as_str))
            .unwrap_or("no message");
        Self::unplaced(Panic(message.to_owned()))
    }

    fn record(cause: Cause, location: Option<&'static Location<'static>>) -> Self {
        let backtrace = match (&cause, location) {
            (Cause::Boxed(_) | Cause::Variant(_), Some(_)) => Backtrace::capture(),
            _ => Backtrace::disabled(),
        };
        Self(Arc::new(Record { cause, location, backtrace }))
    }

    /// The error that was wrapped.
    pub fn cause(&self) -> &(dyn Error + Send + Sync + 'static) {
        match &self.0.cause {
            Cause::Boxed(error) => &**error,
            Cause::Anyhow(error) => &**error,
            Cause::Variant(error) => &**error,
        }
    }

    /// The cause, then its source, and so on.
    pub fn chain(&self) -> impl Iterator<Item = &(dyn Error + 'static)> {
        anyhow::Chain::new(self.cause())
    }

    /// The first `E` anywhere in the chain. For a derived variant that is marked `internal`, it can be
    /// the enum, one of the variant's fields, or a cause of those.
    pub fn downcast_ref<E: Error + Send + Sync + 'static>(&self) -> Option<&E> {
        let beside_the_chain = match &self.0.cause {
            Cause::Boxed(_) => None,
            Cause::Anyhow(error) => error.downcast_ref(),
            Cause::Variant(error) => error.causes().into_iter().find_map(in_field),
        };
        beside_the_chain.or_else(|| in_chain(self.cause()))
    }

    /// The `?` or `.internal()` that made the error internal. A panic has none.
    pub fn location(&self) -> Option<&'static Location<'static>> {
        self.0.location
    }

    /// The backtrace, if `RUST_BACKTRACE` or `RUST_LIB_BACKTRACE` enabled one.
    pub fn backtrace(&self) -> Option<&Backtrace> {
        let backtrace = match &self.0.cause {
            Cause::Anyhow(error) => error.backtrace(),
            Cause::Boxed(_) | Cause::Variant(_) => &self.0.backtrace,
        };
        (backtrace.status() == BacktraceStatus::Captured).then_some(backtrace)
    }
}

fn in_chain<'a, E: Error + 'static>(error: &'a (dyn Error + 'static)) -> Option<&'a E> {
    anyhow::Chain::new(error).find_map(|error| {
        // `io::Error::source` skips the error that it wraps.
        let wrapped = || error.downcast_ref::<io::Error>()?.get_ref()?.downcast_ref();
        error.downcast_ref().or_else(wrapped)
    })
}

/// With `#[error(transparent)] Db(sqlx::Error)`, `source` skips the field, which is what a hook asks
/// for. The field may also be one of the usual wrappers of an error.
fn in_field<E: Error + Send + Sync + 'static>(field: &dyn Any) -> Option<&E> {
    (field.downcast_ref())
        .or_else(|| field.downcast_ref::<anyhow::Error>()?.downcast_ref())
        .or_else(|| field.downcast_ref::<Internal>()?.downcast_ref())
        .or_else(|| in_chain(&**field.downcast_ref::<BoxError>()?))
        .or_else(|| in_chain(field.downcast_ref::<io::Error>()?))
}

impl fmt::Display for Internal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !f.alternate() {
            return f.write_str(Self::CODE.code);
        }
        write!(f, "{}", self.cause())?;
        self.chain().skip(1).try_for_each(|source| write!(f, ": {source}"))
    }
}

impl fmt::Debug for Internal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Internal");
        fields.field("cause", &format_args!("{self:#}"));
        if let Some(location) = self.location() {
            fields.field("at", &format_args!("{location}"));
        }
        fields.finish()
    }
}

impl Error for Internal {
    fn source(&self) -> Option<&(dyn Error + 'static)> {
        Some(self.cause())
    }
}

impl Fault for Internal {
    fn entry(&self) -> &'static ErrorCode {
        &Self::CODE
    }

    /// Only the edge can answer for an internal error, once it has a trace id.
    fn write(&self, _: &mut Envelope) -> Result<(), Internal> {
        Err(self.clone())
    }

    fn to_builtin(&self) -> Option<Failure> {
        Some(Failure::Internal(self.clone()))
    }
}

/// The cause of an [`Internal`] that began as a panic.
#[derive(Debug)]
pub struct Panic(String);

impl fmt::Display for Panic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "panicked: {}", self.0)
    }
}

impl Error for Panic {}

/// Marks the error of one result as internal: `read_config().internal()?`.
pub trait Internalize<T> {
    /// Sends the error to the edge, with its causes and the file and line of this call.
    fn internal(self) -> Result<T, Internal>;
}

impl<T, E: Into<BoxError> + 'static> Internalize<T> for Result<T, E> {
    #[track_caller]
    fn internal(self) -> Result<T, Internal> {
        // A closure in `map_err` would hide the caller's place.
        match self {
            Ok(value) => Ok(value),
            Err(error) => Err(Internal::new(error)),
        }
    }
}
