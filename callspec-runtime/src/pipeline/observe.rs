//! What is recorded about every call: a span, one log event, and `on_call`.

use std::sync::Arc;
use std::time::Instant;

use http::request::Parts;
use http::{HeaderValue, StatusCode};
use tracing::level_filters::{LevelFilter, STATIC_MAX_LEVEL};
use tracing::span::Entered;
use tracing::{Level, Span, field};

use super::attendance::{Departure, gives_up};
use super::edge::Declared;
use super::report::RouteLabel;
use super::{CallInfo, CallReport, Link, Outcome, Settings, Surface, span};
use crate::code;
use crate::failure::{Envelope, Internal};
use crate::route::RouteDef;

/// Watches one call from its start to its end.
#[derive(Clone)]
pub(crate) struct Observation {
    call: CallInfo,
    span: Span,
    /// The clock is read only if somebody will hear of the duration.
    started: Option<Instant>,
    traceparent: Option<HeaderValue>,
    link: Option<Arc<Link>>,
    /// The status of a success.
    pub(super) success: StatusCode,
}

/// How a call ended.
#[derive(Clone, Copy)]
struct End {
    outcome: Outcome,
    status: Option<StatusCode>,
    code: Option<&'static str>,
    abandoned: bool,
    /// What the work came to after its caller had been told otherwise.
    late_result: Option<&'static str>,
}

impl End {
    fn answered(status: StatusCode, code: Option<&'static str>) -> Self {
        let outcome = match code {
            Some(code::INTERNAL_ERROR) => Outcome::Internal,
            None if status.as_u16() < 400 => Outcome::Success,
            _ => Outcome::Failure,
        };
        Self { outcome, status: Some(status), code, abandoned: false, late_result: None }
    }

    fn unfinished(departure: Departure) -> Self {
        let outcome = match departure {
            Departure::HungUp => Outcome::Cancelled,
            Departure::TimedOut => Outcome::TimedOut,
            Departure::SentAway => Outcome::Failure,
        };
        let told = (departure != Departure::HungUp)
            .then_some((StatusCode::SERVICE_UNAVAILABLE, code::SERVICE_UNAVAILABLE));
        let (status, code) = told.unzip();
        Self { outcome, status, code, abandoned: true, late_result: None }
    }
}

impl Observation {
    /// Takes over from a layer around it, so that a mounted route is not logged twice.
    #[inline]
    pub(crate) fn of_route(
        settings: &Settings,
        surface: Surface,
        request: &Parts,
        route: Option<&'static str>,
    ) -> Self {
        let call =
            CallInfo::new(surface, route.map_or(RouteLabel::Unknown, RouteLabel::Name), request);
        let link = request.extensions.get::<Arc<Link>>().cloned();
        if let Some(link) = &link {
            link.take_over();
        }
        Self::begin(settings, call, route, request, link)
    }

    /// For the layer, whose link is left in the request.
    pub(crate) fn of_plain_route(settings: &Settings, request: &mut Parts) -> (Self, Arc<Link>) {
        let route =
            request.extensions.get().cloned().map_or(RouteLabel::Unknown, RouteLabel::Pattern);
        let mut call = CallInfo::new(Surface::Plain, route, request);
        call.request = settings.has_error_hooks().then(|| request.clone().into());
        let mut observation = Self::begin(settings, call, None, request, None);
        let outer = request.extensions.remove();
        let link = Link::new(observation.span.clone(), observation.traceparent.clone(), outer);
        request.extensions.insert(Arc::clone(&link));
        observation.link = Some(Arc::clone(&link));
        (observation, link)
    }

    #[inline]
    fn begin(
        settings: &Settings,
        call: CallInfo,
        name: Option<&str>,
        request: &Parts,
        link: Option<Arc<Link>>,
    ) -> Self {
        // With its `log` feature, tracing would work out the fields of a span that nobody wants.
        let is_traced = Level::INFO <= STATIC_MAX_LEVEL && Level::INFO <= LevelFilter::current();
        let traceparent = is_traced.then(|| span::traceparent(request)).flatten().cloned();
        let span = match &link {
            _ if !is_traced => Span::none(),
            // One request is one span, unless an MCP message names another parent than its headers.
            Some(link) if !link.is_for_batch && link.traceparent == traceparent => {
                span::name(&link.span, name);
                link.span.clone()
            }
            _ => span::open(&call, name, request, traceparent.as_ref()),
        };
        let is_heard = settings.on_call.is_some() || settings.logging && is_traced;
        let started = is_heard.then(Instant::now);
        Self { call, span, started, traceparent, link, success: StatusCode::OK }
    }

    pub(super) fn info(&self) -> &CallInfo {
        &self.call
    }

    pub(super) fn link(&self) -> Option<&Arc<Link>> {
        self.link.as_ref()
    }

    /// Lets hooks see the request.
    pub(super) fn keep_request(&mut self, request: Option<Box<Parts>>) {
        if let Some(request) = request {
            self.call.request = Some(request.into());
        }
    }

    pub(crate) fn enter(&self) -> Entered<'_> {
        self.span.enter()
    }

    pub(crate) fn settle(
        &self,
        settings: &Settings,
        error: &Internal,
        declared: Declared,
    ) -> Envelope {
        self.span.in_scope(|| settings.settle(error, &self.call, declared))
    }

    /// For a call whose caller has its reply.
    pub(crate) fn answered(
        &self,
        settings: &Settings,
        status: StatusCode,
        code: Option<&'static str>,
    ) {
        self.report(settings, &End::answered(status, code));
    }

    /// For a call that was stopped before its end.
    pub(crate) fn dropped(&self, settings: &Settings, departure: Option<Departure>) {
        self.report(settings, &End::unfinished(departure.unwrap_or(Departure::HungUp)));
    }

    /// For a call that has run to its end, whether or not its caller stayed.
    pub(super) fn ended(
        &self,
        settings: &Settings,
        envelope: &Envelope,
        departure: Option<Departure>,
        def: &RouteDef,
    ) {
        let status = if envelope.code.is_none() { self.success } else { envelope.status };
        let end = End::answered(status, envelope.code);
        let end = match departure {
            None => end,
            Some(departure) if gives_up(envelope, def) => End::unfinished(departure),
            Some(Departure::HungUp) if end.outcome == Outcome::Success => {
                End { outcome: Outcome::Undelivered, abandoned: true, ..end }
            }
            Some(Departure::HungUp) => End { abandoned: true, ..end },
            Some(departure) => {
                End { late_result: envelope.code.or(Some("success")), ..End::unfinished(departure) }
            }
        };
        self.report(settings, &end);
    }

    fn report(&self, settings: &Settings, end: &End) {
        let (call, End { outcome, status, code, abandoned, .. }) = (&self.call, *end);
        if call.surface() == Surface::Plain {
            if self.link.as_ref().is_some_and(|link| link.is_taken_over()) {
                return;
            }
            span::name(&self.span, call.route());
        }
        let duration = self.started.map(|started| started.elapsed());
        // It stands outside the span, whose fields would only say the same again.
        if settings.logging {
            tracing::info!(
                target: "callspec",
                method = %span::conventional_method(call.method()),
                path = call.path(),
                route = call.route().map(field::display),
                status = status.map(|status| status.as_u16()),
                code = code.map(field::display),
                duration_us = duration.and_then(|duration| u64::try_from(duration.as_micros()).ok()),
                abandoned = abandoned.then_some(true),
                outcome = abandoned.then(|| field::display(outcome.as_str())),
                late_result = end.late_result.map(field::display),
                traceparent = self.traceparent.as_ref().and_then(|header| header.to_str().ok()),
            );
        }
        if let Some(status) = status.filter(|_| !self.span.is_disabled()) {
            span::close(&self.span, status, code);
        }
        if let Some(on_call) = &settings.on_call {
            let (surface, route, duration) =
                (call.surface(), call.route(), duration.unwrap_or_default());
            let report = CallReport { surface, route, duration, outcome, code, status, abandoned };
            settings.hook("on_call", call, || on_call(&report));
        }
    }
}
