//! An `ErrorCapture` for Sentry. This file is all that there is to copy.

use callspec::{CallInfo, ErrorCapture, Internal};
use sentry::integrations::backtrace::parse_stacktrace;

/// Sends each internal error as one event, whose id is the trace id that the caller sees.
pub struct SentryCapture;

impl ErrorCapture for SentryCapture {
    fn capture(&self, error: &Internal, call: &CallInfo) -> String {
        let mut event = sentry::event_from_error(error.cause());
        event.transaction = call.route().map(str::to_owned);
        event.tags.insert("surface".into(), call.surface().as_str().into());
        event.extra.insert("path".into(), call.path().into());
        event.extra.extend(error.location().map(|at| ("at".into(), at.to_string().into())));
        if let Some(outermost) = event.exception.values.last_mut() {
            outermost.stacktrace =
                error.backtrace().and_then(|trace| parse_stacktrace(&trace.to_string()));
        }
        // `capture_event` gives no id for an event that it drops, and the log needs one even then.
        let id = event.event_id;
        sentry::capture_event(event);
        id.simple().to_string()
    }
}
