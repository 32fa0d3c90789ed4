//! Passing the current span on, as W3C Trace Context.

use http::{HeaderMap, HeaderValue};
use opentelemetry::trace::{SpanContext, TraceContextExt};
use tracing_opentelemetry::OpenTelemetrySpanExt;

/// The current span, if it is part of a trace.
pub(super) fn current() -> Option<SpanContext> {
    let context = tracing::Span::current().context();
    Some(context.span().span_context().clone()).filter(SpanContext::is_valid)
}

/// Adds `traceparent` and `tracestate`, unless the caller has set a parent of its own.
pub(super) fn pass_on(span: Option<SpanContext>, headers: &mut HeaderMap) {
    let Some(span) = span.filter(|_| !headers.contains_key("traceparent")) else { return };
    let parent = format!("00-{}-{}-{:02x}", span.trace_id(), span.span_id(), span.trace_flags());
    for (name, text) in [("traceparent", parent), ("tracestate", span.trace_state().header())] {
        if let Ok(value) = HeaderValue::try_from(text)
            && !value.is_empty()
        {
            headers.insert(name, value);
        }
    }
}
