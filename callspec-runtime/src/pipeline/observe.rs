//! What is recorded about every call: a span, one log event, and `on_call`.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use axum::extract::{MatchedPath, OriginalUri};
use axum::http::request::Parts;
use axum::http::{HeaderName, HeaderValue, Method, StatusCode, Uri};
use tracing::span::Entered;
use tracing::{Level, Span, field};

use super::edge::Declared;
use crate::failure::{Envelope, Internal};
use crate::{Options, code};

static TRACEPARENT: HeaderName = HeaderName::from_static("traceparent");

/// The way by which a call came in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Surface {
    /// `POST {base}/{route}`, or any other request under the base path.
    Http,
    /// An MCP tool call.
    Mcp,
    /// A plain axum route behind [`Options::layer`].
    Plain,
}

impl Surface {
    /// A label for metrics.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Http => "http",
            Self::Mcp => "mcp",
            Self::Plain => "plain",
        }
    }
}

/// How a call ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Outcome {
    /// With its output.
    Success,
    /// With a domain or builtin failure, or on a plain route with any status from 400.
    Failure,
    /// With `INTERNAL_ERROR`.
    Internal,
    /// It was dropped unfinished, because the client hung up.
    Cancelled,
}

impl Outcome {
    /// A label for metrics.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Success => "success",
            Self::Failure => "failure",
            Self::Internal => "internal",
            Self::Cancelled => "cancelled",
        }
    }
}

/// What hooks are told about a request. It has no body, token or query string.
#[derive(Clone)]
pub struct CallInfo {
    surface: Surface,
    method: Method,
    uri: Uri,
    route: RouteLabel,
}

#[derive(Clone)]
enum RouteLabel {
    Unknown,
    Name(&'static str),
    Pattern(MatchedPath),
}

impl CallInfo {
    /// The way by which the call came in.
    pub fn surface(&self) -> Surface {
        self.surface
    }

    /// The HTTP method.
    pub fn method(&self) -> &Method {
        &self.method
    }

    /// The whole path as the caller wrote it, so not a label for metrics.
    pub fn path(&self) -> &str {
        self.uri.path()
    }

    /// The route's wire name, or a plain route's pattern. It is `None` if nothing matched, so
    /// callers cannot add to the values that it takes.
    pub fn route(&self) -> Option<&str> {
        match &self.route {
            RouteLabel::Unknown => None,
            RouteLabel::Name(name) => Some(name),
            RouteLabel::Pattern(pattern) => Some(pattern.as_str()),
        }
    }
}

impl std::fmt::Debug for CallInfo {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        (f.debug_struct("CallInfo").field("surface", &self.surface).field("method", &self.method))
            .field("path", &self.path())
            .field("route", &self.route())
            .finish()
    }
}

/// What [`Options::on_call`] is told when a call has ended.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CallReport<'a> {
    /// The way by which the call came in.
    pub surface: Surface,
    /// As [`CallInfo::route`], so safe as a label for metrics.
    pub route: Option<&'a str>,
    /// From the arrival of the headers until the reply was ready.
    pub duration: Duration,
    /// How the call ended.
    pub outcome: Outcome,
    /// The code of a failure.
    pub code: Option<&'static str>,
    /// The status of the reply, unless the call was cancelled.
    pub status: Option<StatusCode>,
    /// Whether the client had hung up by then.
    pub abandoned: bool,
}

/// Left in a request by the layer. Whatever observes that request further in takes it over, so a
/// layer around a whole app does not log a mounted route twice.
#[derive(Clone, Default)]
struct TakenOver(Arc<AtomicBool>);

/// Watches one call from its start to its end.
pub(crate) struct Observation {
    call: CallInfo,
    span: Span,
    /// The clock is read only if somebody will hear of the duration.
    started: Option<Instant>,
    traceparent: Option<HeaderValue>,
    abandoned: bool,
    taken_over: Option<TakenOver>,
}

impl Observation {
    pub(crate) fn of_route(
        options: &Options,
        surface: Surface,
        request: &Parts,
        route: Option<&'static str>,
    ) -> Self {
        Self::begin(options, surface, request, route.map_or(RouteLabel::Unknown, RouteLabel::Name))
    }

    pub(crate) fn of_plain_route(options: &Options, request: &mut Parts) -> Self {
        let route =
            request.extensions.get().cloned().map_or(RouteLabel::Unknown, RouteLabel::Pattern);
        let mut observation = Self::begin(options, Surface::Plain, request, route);
        request.extensions.insert(observation.taken_over.insert(TakenOver::default()).clone());
        observation
    }

    fn begin(options: &Options, surface: Surface, request: &Parts, route: RouteLabel) -> Self {
        if let Some(TakenOver(flag)) = request.extensions.get() {
            flag.store(true, Ordering::Relaxed);
        }
        let uri = request.extensions.get().map_or(&request.uri, |OriginalUri(whole)| whole);
        let call = CallInfo { surface, method: request.method.clone(), uri: uri.clone(), route };
        // With its `log` feature, tracing would work out the fields of a span that nobody wants.
        let is_traced = tracing::level_enabled!(Level::INFO);
        let traceparent = is_traced.then(|| traceparent(request)).flatten();
        let span = if is_traced { span(&call, request, traceparent) } else { Span::none() };
        let is_heard = options.on_call.is_some() || options.logging && is_traced;
        Self {
            call,
            span,
            started: is_heard.then(Instant::now),
            traceparent: traceparent.cloned(),
            abandoned: false,
            taken_over: None,
        }
    }

    pub(crate) fn enter(&self) -> Entered<'_> {
        self.span.enter()
    }

    pub(crate) fn abandon(&mut self) {
        self.abandoned = true;
    }

    pub(crate) fn settle(
        &self,
        options: &Options,
        error: &Internal,
        declared: Declared,
    ) -> Envelope {
        self.span.in_scope(|| options.settle(error, &self.call, declared))
    }

    pub(crate) fn answered(
        &self,
        options: &Options,
        status: StatusCode,
        code: Option<&'static str>,
    ) {
        let outcome = match code {
            Some(code::INTERNAL_ERROR) => Outcome::Internal,
            None if status.as_u16() < 400 => Outcome::Success,
            _ => Outcome::Failure,
        };
        self.end(options, outcome, Some(status), code);
    }

    pub(crate) fn cancelled(&self, options: &Options) {
        self.end(options, Outcome::Cancelled, None, None);
    }

    fn end(
        &self,
        options: &Options,
        outcome: Outcome,
        status: Option<StatusCode>,
        code: Option<&'static str>,
    ) {
        if self.taken_over.as_ref().is_some_and(|TakenOver(flag)| flag.load(Ordering::Relaxed)) {
            return;
        }
        let (call, duration) = (&self.call, self.started.map(|started| started.elapsed()));
        // It stands outside the span, whose fields would only say the same again.
        if options.logging {
            tracing::info!(
                target: "callspec",
                method = %call.method,
                path = call.path(),
                route = call.route().map(field::display),
                status = status.map(|status| status.as_u16()),
                code = code.map(field::display),
                duration_us = duration.and_then(|duration| u64::try_from(duration.as_micros()).ok()),
                abandoned = self.abandoned.then_some(true),
                traceparent = self.traceparent.as_ref().and_then(|header| header.to_str().ok()),
            );
        }
        match status.filter(|_| !self.span.is_disabled()) {
            // To OpenTelemetry, a 4xx is the caller's error and not the server's.
            Some(status) if status.is_server_error() => tracing::record_all!(
                self.span,
                http.response.status_code = status.as_u16(),
                otel.status_code = "ERROR",
                "error.type" = code.unwrap_or("_OTHER"),
            ),
            Some(status) => _ = self.span.record("http.response.status_code", status.as_u16()),
            None => {}
        }
        if let Some(on_call) = &options.on_call {
            let (surface, route, abandoned) = (call.surface, call.route(), self.abandoned);
            let duration = duration.unwrap_or_default();
            let report = CallReport { surface, route, duration, outcome, code, status, abandoned };
            options.hook("on_call", call, || on_call(&report));
        }
    }
}

/// Names that come from the program are recorded with `display`, which spares escaping them.
fn span(call: &CallInfo, request: &Parts, traceparent: Option<&HeaderValue>) -> Span {
    let pattern = || request.extensions.get().map_or(call.path(), MatchedPath::as_str);
    tracing::info_span!(
        target: "callspec",
        "call",
        otel.name = call.route().map(field::display),
        otel.kind = %"server",
        otel.status_code = field::Empty,
        http.request.method = %conventional_method(&call.method),
        http.route = call.route().map(|_| field::display(pattern())),
        http.response.status_code = field::Empty,
        "error.type" = field::Empty,
        traceparent = traceparent.and_then(|header| header.to_str().ok()),
    )
}

/// Callers can make up methods, and OpenTelemetry has one name for all of those.
fn conventional_method(method: &Method) -> &str {
    match method.as_str() {
        known @ ("POST" | "GET" | "HEAD" | "PUT" | "PATCH" | "DELETE" | "OPTIONS" | "TRACE"
        | "CONNECT") => known,
        _ => "_OTHER",
    }
}

/// The caller chooses this header, so it is recorded only in its proper form and never as our id.
fn traceparent(request: &Parts) -> Option<&HeaderValue> {
    request.headers.get(&TRACEPARENT).filter(|header| {
        let parts = header.as_bytes().split(|byte| *byte == b'-');
        let lengths =
            parts.map(|part| part.iter().all(u8::is_ascii_hexdigit).then_some(part.len()));
        lengths.eq([2, 32, 16, 2].map(Some))
    })
}
