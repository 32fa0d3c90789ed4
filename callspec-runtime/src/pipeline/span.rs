//! The span of a call, by OpenTelemetry's conventions for HTTP servers.

use axum::extract::MatchedPath;
use http::request::Parts;
use http::{HeaderName, HeaderValue, Method, StatusCode};
use tracing::{Span, field};

use super::CallInfo;

static TRACEPARENT: HeaderName = HeaderName::from_static("traceparent");

/// Names that come from the program are recorded with `display`, which spares escaping them.
pub(super) fn open(
    call: &CallInfo,
    name: Option<&str>,
    request: &Parts,
    traceparent: Option<&HeaderValue>,
) -> Span {
    let pattern = || request.extensions.get().map_or(call.path(), MatchedPath::as_str);
    let span = tracing::info_span!(
        target: "callspec",
        "call",
        otel.name = name.map(field::display),
        otel.kind = %"server",
        otel.status_code = field::Empty,
        http.request.method = %conventional_method(call.method()),
        http.route = call.route().map(|_| field::display(pattern())),
        http.response.status_code = field::Empty,
        "error.type" = field::Empty,
        traceparent = traceparent.and_then(|header| header.to_str().ok()),
    );
    #[cfg(feature = "opentelemetry")]
    exported::join_trace(&span, call, request, traceparent);
    span
}

pub(super) fn name(span: &Span, route: Option<&str>) {
    span.record("otel.name", route.map(field::display));
    #[cfg(feature = "opentelemetry")]
    exported::rename(span, route);
}

pub(super) fn close(span: &Span, status: StatusCode, code: Option<&str>) {
    // An exporter makes a string of an unsigned number.
    let number = i64::from(status.as_u16());
    // To OpenTelemetry, a 4xx is the caller's error and not the server's.
    if status.is_server_error() {
        tracing::record_all!(
            span,
            http.response.status_code = number,
            otel.status_code = "ERROR",
            "error.type" = code.unwrap_or("_OTHER"),
        );
    } else {
        span.record("http.response.status_code", number);
    }
}

/// Callers can make up methods, and OpenTelemetry has one name for all of those.
pub(super) fn conventional_method(method: &Method) -> &str {
    match method.as_str() {
        known @ ("POST" | "GET" | "HEAD" | "PUT" | "PATCH" | "DELETE" | "OPTIONS" | "TRACE"
        | "CONNECT") => known,
        _ => "_OTHER",
    }
}

/// The caller chooses this header, so it is recorded only in its proper form and never as our id.
pub(super) fn traceparent(request: &Parts) -> Option<&HeaderValue> {
    request.headers.get(&TRACEPARENT).filter(|header| {
        let parts = header.as_bytes().split(|byte| *byte == b'-');
        let lengths =
            parts.map(|part| part.iter().all(u8::is_ascii_hexdigit).then_some(part.len()));
        lengths.eq([2, 32, 16, 2].map(Some))
    })
}

#[cfg(feature = "opentelemetry")]
mod exported {
    use opentelemetry::Context;
    use opentelemetry::trace::{SpanContext, SpanId, TraceContextExt, TraceFlags, TraceId};
    use tracing_opentelemetry::OpenTelemetrySpanExt;

    use super::{CallInfo, HeaderValue, Parts, Span};

    /// The parent comes first, since an attribute starts the span. These two attributes are not
    /// fields, so that a log does not repeat them on each line.
    pub(super) fn join_trace(
        span: &Span,
        call: &CallInfo,
        request: &Parts,
        traceparent: Option<&HeaderValue>,
    ) {
        if let Some(parent) = traceparent.and_then(|header| remote_span(header, request)) {
            // It fails where no layer exports spans.
            _ = span.set_parent(Context::new().with_remote_span_context(parent));
        }
        let forwarded = request.headers.get("x-forwarded-proto");
        let is_secure = request.uri.scheme_str() == Some("https")
            || forwarded.is_some_and(|scheme| scheme == "https");
        span.set_attribute("url.scheme", if is_secure { "https" } else { "http" });
        span.set_attribute("url.path", call.path().to_owned());
    }

    /// tracing-opentelemetry takes no notice of `otel.name` once a span has started.
    pub(super) fn rename(span: &Span, route: Option<&str>) {
        if let Some(route) = route {
            span.context().span().update_name(route.to_owned());
        }
    }

    fn remote_span(traceparent: &HeaderValue, request: &Parts) -> Option<SpanContext> {
        let parts: Vec<&str> = traceparent.to_str().ok()?.split('-').collect();
        let [_version, trace, span, flags] = parts[..] else { return None };
        let flags = TraceFlags::new(u8::from_str_radix(flags, 16).ok()?) & TraceFlags::SAMPLED;
        let state = request.headers.get("tracestate").and_then(|it| it.to_str().ok()?.parse().ok());
        let (trace, span) = (TraceId::from_hex(trace).ok()?, SpanId::from_hex(span).ok()?);
        Some(SpanContext::new(trace, span, flags, true, state.unwrap_or_default()))
            .filter(SpanContext::is_valid)
    }
}
