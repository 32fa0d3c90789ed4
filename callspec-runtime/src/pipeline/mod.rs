//! The life of a call, the same on every surface: authenticate, extract, validate, resolve, catch,
//! capture and log.
//!
//! [`Call::run`] takes the first four steps. [`Running`] polls it, and hands what comes out to the
//! edge.

mod abandoned;
pub(crate) mod body;
mod call;
mod capture;
mod edge;
mod endpoint;
mod guard;
mod observe;
mod running;
mod stop;

pub use abandoned::drain;
use call::{Call, Pending};
pub use call::{Defined, Resolve, State, define};
pub(crate) use capture::random_trace_id;
pub use capture::{ConsoleCapture, ErrorCapture};
pub(crate) use edge::{log_unhandled, poll_catching};
pub(crate) use endpoint::Endpoint;
pub use guard::{Guard, Probe, Unknown, declared};
pub(crate) use observe::Observation;
pub use observe::{CallInfo, CallReport, Outcome, Surface};
pub(crate) use running::Running;
pub use stop::Stop;
