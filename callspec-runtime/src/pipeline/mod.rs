//! The life of a call, the same on every surface.
//!
//! A surface hands an [`Arrival`] to an [`Endpoint`], and polls the [`Running`] call that it gets:
//!
//! 1. [`admit`] authenticates, runs the guards, and reads and checks the input.
//! 2. [`around`] runs the wrappers, if there are any, and then the [`resolver`].
//! 3. [`edge`] turns an internal error into a trace id.
//! 4. [`observe`] logs the call.
//!
//! [`work`] takes a call through those steps, whether or not its caller stays. [`kinds`] has all that
//! a route can take and give beside JSON.

mod admit;
mod around;
mod attendance;
#[cfg(feature = "mcp")]
mod authenticator;
pub(crate) mod body;
mod capture;
mod edge;
mod endpoint;
mod guard;
mod intake;
pub(crate) mod kinds;
mod lifecycle;
mod link;
mod observe;
mod probe;
mod report;
mod resolver;
mod running;
mod settings;
mod span;
mod stop;
pub(crate) mod unread;
mod work;

pub use admit::Defined;
pub use around::{Around, Call, Reply};
#[cfg(feature = "mcp")]
pub(crate) use authenticator::Authenticator;
pub(crate) use capture::random_trace_id;
pub use capture::{ConsoleCapture, ErrorCapture};
pub(crate) use edge::{log_unhandled, poll_catching};
pub(crate) use endpoint::Endpoint;
pub(crate) use intake::{Intake, Readers, Source};
pub(crate) use lifecycle::Attended;
pub use lifecycle::{Stopping, drain};
pub(crate) use link::Link;
pub(crate) use observe::Observation;
pub use report::{CallInfo, CallReport, Outcome, Surface};
pub(crate) use running::{Answer, Arrival, Content, Running};
pub(crate) use settings::Settings;
pub use stop::Stop;
pub(crate) use stop::builtin;

/// What generated code names.
pub mod expansion {
    pub use super::admit::{Defined, State, define};
    pub use super::guard::Guard;
    pub use super::probe::{Answers, Event, Input, Probe, Suspect, Unknown, Wraps, declared};
    pub use super::resolver::{Output, Resolve};
}

/// No lock here is held across code that could leave its value half changed.
fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
