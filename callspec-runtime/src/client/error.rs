//! How a call can fail.

use std::error::Error;
use std::fmt;
use std::time::Duration;

use super::platform;
use super::{Head, UnknownResponse};
use crate::code;
use crate::failure::{Failure, FailureEnum, Internal};

pub(crate) type BoxError = Box<dyn Error + Send + Sync>;

/// Why a call gave no output. `F` is the route's failure enum.
///
/// It does not convert into a resolver's failure by a bare `?`, because another service's 401 is
/// not ours. Match on what concerns the caller, and pass the rest on with
/// [`.internal()?`](crate::Internalize).
#[derive(Debug)]
pub enum CallError<F = Failure> {
    /// One of the route's domain errors, or a builtin.
    Route(F, Head),
    /// `UNKNOWN_ERROR`: a response outside the contract.
    Unknown(UnknownResponse),
    /// `NETWORK_ERROR`: no complete response.
    Network(NetworkError),
}

impl<F: FailureEnum> CallError<F> {
    /// The code, as the TypeScript client would give it.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Route(failure, _) => failure.fault().code(),
            Self::Unknown(_) => code::UNKNOWN_ERROR,
            Self::Network(_) => code::NETWORK_ERROR,
        }
    }

    /// The status of the response, which need not be the code's own. It is 0 if none came.
    pub fn status(&self) -> u16 {
        self.head().map_or(0, |head| head.status().as_u16())
    }

    /// The status and headers, if a response came.
    pub fn head(&self) -> Option<&Head> {
        match self {
            Self::Route(_, head) => Some(head),
            Self::Unknown(response) => Some(response.head()),
            Self::Network(_) => None,
        }
    }

    /// How long the server asks the caller to wait.
    pub fn retry_after(&self) -> Option<Duration> {
        self.head()?.retry_after()
    }

    /// The id under which the server recorded the cause of an `INTERNAL_ERROR`.
    pub fn trace_id(&self) -> Option<&str> {
        let Self::Route(failure, _) = self else { return None };
        (failure.fault() as &dyn Error).downcast_ref::<Internal>()?.trace_id()
    }
}

impl<F: fmt::Display> fmt::Display for CallError<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Route(failure, _) => failure.fmt(f),
            Self::Unknown(response) => response.fmt(f),
            Self::Network(error) => error.fmt(f),
        }
    }
}

impl<F: Error> Error for CallError<F> {
    fn source(&self) -> Option<&(dyn Error + 'static)> {
        match self {
            Self::Route(failure, _) => failure.source(),
            Self::Unknown(_) => None,
            Self::Network(error) => error.source(),
        }
    }
}

/// No complete response came. The [`source`](Error::source) says why.
///
/// The route may have run all the same, unless [`is_connect`](Self::is_connect) is true.
#[derive(Debug)]
pub struct NetworkError(BoxError);

#[derive(Debug)]
struct TimedOut(Duration);

impl NetworkError {
    pub(crate) fn new(cause: impl Into<BoxError>) -> Self {
        Self(cause.into())
    }

    pub(super) fn timed_out(after: Duration) -> Self {
        Self::new(TimedOut(after))
    }

    /// Whether the call ran out of time.
    pub fn is_timeout(&self) -> bool {
        self.0.is::<TimedOut>() || self.0.downcast_ref().is_some_and(reqwest::Error::is_timeout)
    }

    /// Whether no connection could be made, so that nothing was sent. A browser does not say.
    pub fn is_connect(&self) -> bool {
        self.0.downcast_ref().is_some_and(platform::is_connect)
    }
}

impl fmt::Display for NetworkError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let what = if self.is_timeout() {
            "the call timed out"
        } else if self.is_connect() {
            "no connection could be made"
        } else if self.0.is::<SetupError>() {
            "the request could not be made"
        } else {
            "no complete response came"
        };
        write!(f, "{}: {what}", code::NETWORK_ERROR)
    }
}

impl Error for NetworkError {
    fn source(&self) -> Option<&(dyn Error + 'static)> {
        Some(&*self.0)
    }
}

impl<F> From<NetworkError> for CallError<F> {
    fn from(error: NetworkError) -> Self {
        Self::Network(error)
    }
}

impl fmt::Display for TimedOut {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "gave up after {:?}", self.0)
    }
}

impl Error for TimedOut {}

/// Why a [`Client`](super::Client) cannot be made, or cannot send a header or a file that it was
/// given.
#[derive(Debug)]
pub struct SetupError {
    problem: String,
    cause: Option<BoxError>,
}

impl SetupError {
    pub(super) fn new(problem: impl Into<String>) -> Self {
        Self { problem: problem.into(), cause: None }
    }

    pub(super) fn caused(problem: impl Into<String>, cause: impl Into<BoxError>) -> Self {
        Self { problem: problem.into(), cause: Some(cause.into()) }
    }
}

impl fmt::Display for SetupError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.problem)
    }
}

impl Error for SetupError {
    fn source(&self) -> Option<&(dyn Error + 'static)> {
        Some(&**self.cause.as_ref()?)
    }
}

/// The cause of an [`Internal`] that a server reported. The real one stays with that server.
#[derive(Debug)]
struct Remote {
    trace_id: Option<String>,
}

impl Internal {
    pub(super) fn remote(trace_id: Option<String>) -> Self {
        // A server that records nothing sends an empty id.
        Self::unplaced(Remote { trace_id: trace_id.filter(|id| !id.is_empty()) })
    }

    /// For an error that a client received, the id under which the server recorded the cause.
    pub fn trace_id(&self) -> Option<&str> {
        self.cause().downcast_ref::<Remote>()?.trace_id.as_deref()
    }
}

impl fmt::Display for Remote {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.trace_id {
            Some(id) => write!(f, "the server failed, with the trace id {}", id.escape_debug()),
            None => f.write_str("the server failed, and gave no trace id"),
        }
    }
}

impl Error for Remote {}
