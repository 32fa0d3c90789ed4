//! The one place where an internal error becomes a reply.

use std::future::poll_fn;
use std::io::{self, Write};
use std::panic::{self, AssertUnwindSafe};
use std::pin::Pin;
use std::task::{Context, Poll};

use tracing::Level;

use super::kinds::{Channel, Closed, ResponseHeaders};
use super::{CallInfo, Reply, Settings, Stop, builtin, random_trace_id};
use crate::code;
use crate::failure::{Envelope, ErrorCode, Internal};

/// The domain codes of a route, by the type that declares them.
pub(super) type Declared = &'static [&'static [ErrorCode]];

impl Settings {
    /// Offers the error to `handle_unhandled`. If that has no answer, captures and logs it.
    pub(super) fn settle(&self, error: &Internal, call: &CallInfo, declared: Declared) -> Envelope {
        // A helper that returns any error may pass on that the caller has gone, which is no fault.
        if let Some(closed) = error.downcast_ref::<Closed>() {
            return builtin(&closed.to_builtin());
        }
        let handled = self.handle_unhandled.as_ref().and_then(|hook| {
            let answer = || hook(error, call).and_then(|failure| failure.envelope(declared));
            self.hook("handle_unhandled", call, answer)?
        });
        handled.unwrap_or_else(|| Envelope::internal(self.record(error, call)))
    }

    fn record(&self, error: &Internal, call: &CallInfo) -> String {
        let captured = self
            .capture
            .as_ref()
            .and_then(|capture| self.hook("capture", call, || capture.capture(error, call)));
        let can_be_looked_up = self.logging || self.log_unhandled.is_some();
        let trace_id =
            captured.or_else(|| can_be_looked_up.then(random_trace_id)).unwrap_or_default();

        let logged = self
            .log_unhandled
            .as_ref()
            .and_then(|hook| self.hook("log_unhandled", call, || hook(error, call, &trace_id)));
        if logged.is_none() && self.logging {
            log_unhandled(error, Some(call), &trace_id);
        }
        trace_id
    }

    /// Runs the host's code. If that panics, the call goes on as if there were no such hook.
    pub(super) fn hook<T>(
        &self,
        name: &str,
        call: &CallInfo,
        run: impl FnOnce() -> T,
    ) -> Option<T> {
        let log = |panic: &Internal| {
            if self.logging {
                tracing::error!(target: "callspec", hook = name, path = call.path(), cause = format!("{panic:#}"), "hook panicked");
            }
        };
        catching(run).inspect_err(log).ok()
    }
}

/// The default error log. Where no subscriber would take the event, it goes to standard error.
pub(crate) fn log_unhandled(error: &Internal, call: Option<&CallInfo>, trace_id: &str) {
    // The `Display` of a cause is the host's code too.
    let cause = catching(|| format!("{error:#}"))
        .unwrap_or_else(|panic| format!("its description {panic:#}"));
    let at = error.location().map(ToString::to_string);
    let (route, path) = (call.and_then(CallInfo::route), call.map(CallInfo::path));
    let method = call.map(|call| call.method().as_str());
    if tracing::event_enabled!(target: "callspec", Level::ERROR) {
        tracing::error!(target: "callspec", trace_id, cause, at, route, method, path, "internal error");
    } else {
        let fields = [
            ("trace_id", Some(trace_id)),
            ("cause", Some(&cause)),
            ("at", at.as_deref()),
            ("route", route),
            ("method", method),
            ("path", path),
        ];
        let fields: String = fields
            .iter()
            .filter_map(|(name, text)| Some(format!(" {name}={:?}", (*text)?)))
            .collect();
        _ = io::stderr().write_all(format!("ERROR callspec: internal error{fields}\n").as_bytes());
    }
}

pub(super) fn catching<T>(run: impl FnOnce() -> T) -> Result<T, Internal> {
    panic::catch_unwind(AssertUnwindSafe(run)).map_err(|payload| Internal::from_panic(&*payload))
}

/// Polls a future, and turns its panic into an internal error.
pub(crate) fn poll_catching<F: Future + ?Sized>(
    future: Pin<&mut F>,
    cx: &mut Context<'_>,
) -> Poll<Result<F::Output, Internal>> {
    catching(|| future.poll(cx))?.map(Ok)
}

/// Runs a step of a call, and turns its panic into an internal error.
pub(super) fn caught<T, F: Future<Output = Result<T, Stop>> + ?Sized>(
    mut step: Pin<&mut F>,
) -> impl Future<Output = Result<T, Stop>> + Unpin {
    poll_fn(move |cx| {
        poll_catching(step.as_mut(), cx).map(|caught| caught.map_err(Stop::Failed)?)
    })
}

/// A header or an event that could not be sent fails its call, though the resolver went on as if it
/// had been. Each is given out once, and yields to an internal error of the call's own.
pub(super) fn with_unheeded_fault(
    reply: Result<Reply, Stop>,
    headers: Option<&ResponseHeaders>,
    channel: Option<&Channel>,
) -> Result<Reply, Stop> {
    let has_own = match &reply {
        Ok(reply) => reply.code() == Some(code::INTERNAL_ERROR),
        Err(Stop::Failed(error)) => error.downcast_ref::<Closed>().is_none(),
        Err(Stop::Refused(_)) => false,
    };
    let fault = headers.and_then(ResponseHeaders::take_fault).or_else(|| channel?.take_fault());
    fault.filter(|_| !has_own).map_or(reply, |fault| Err(Stop::Failed(fault)))
}
