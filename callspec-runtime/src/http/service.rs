//! The tower service of one route, and the replies for requests that reach no route.

use std::convert::Infallible;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};

use axum::Router;
use axum::extract::Request;
use axum::http::header::ALLOW;
use axum::http::request::Parts;
use axum::http::{HeaderValue, Method, StatusCode};
use axum::response::Response;
use axum::routing::any;
use percent_encoding::percent_decode_str;
use tower::Service;

use super::response::to_response;
use crate::failure::{Envelope, err};
use crate::pipeline::{Endpoint, Observation, Running};
use crate::{Options, Surface};

/// `ROUTE_NOT_FOUND` repeats at most this many characters of the name that was asked for.
const MAX_NAME: usize = 256;

#[derive(Clone)]
pub(super) struct RouteService(pub(super) Arc<Endpoint>);

impl Service<Request> for RouteService {
    type Response = Response;
    type Error = Infallible;
    type Future = RouteFuture;

    fn poll_ready(&mut self, _: &mut Context<'_>) -> Poll<Result<(), Infallible>> {
        Poll::Ready(Ok(()))
    }

    fn call(&mut self, request: Request) -> RouteFuture {
        let (request, body) = request.into_parts();
        if request.method == Method::POST {
            RouteFuture::Running(Running::start(Arc::clone(&self.0), Surface::Http, request, body))
        } else {
            RouteFuture::Refused(Some(wrong_method(
                &self.0.options,
                &request,
                self.0.def.name,
                "POST",
            )))
        }
    }
}

#[allow(clippy::large_enum_variant, reason = "a box would cost every call an allocation")]
pub(super) enum RouteFuture {
    Running(Running),
    Refused(Option<Response>),
}

impl Future for RouteFuture {
    type Output = Result<Response, Infallible>;

    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Self::Output> {
        match self.get_mut() {
            Self::Running(running) => {
                Pin::new(running).poll(cx).map(|reply| Ok(to_response(reply)))
            }
            Self::Refused(response) => {
                Poll::Ready(Ok(response.take().expect("polled after completion")))
            }
        }
    }
}

pub(super) fn wrong_method(
    options: &Options,
    request: &Parts,
    name: &'static str,
    allow: &'static str,
) -> Response {
    let mut response =
        not_found(options, request, Some(name), name.to_owned(), StatusCode::METHOD_NOT_ALLOWED);
    response.headers_mut().insert(ALLOW, HeaderValue::from_static(allow));
    response
}

/// These are routes and not a fallback, which would replace the host's when merged, and be lost
/// when nested.
pub(super) fn unknown_routes(base: &str, options: &Arc<Options>) -> Router {
    let (options, prefix) = (Arc::clone(options), format!("{base}/"));
    let refuse = any(async move |request: Parts| {
        let asked =
            percent_decode_str(request.uri.path().strip_prefix(&prefix).unwrap_or_default());
        let name = asked.decode_utf8_lossy().chars().take(MAX_NAME).collect();
        not_found(&options, &request, None, name, StatusCode::NOT_FOUND)
    });
    let router = Router::new().route(&format!("{base}/{{*route}}"), refuse.clone());
    // `/` itself is left to the host, which is likely to have a page there.
    if base.is_empty() {
        router
    } else {
        router.route(base, refuse.clone()).route(&format!("{base}/"), refuse)
    }
}

fn not_found(
    options: &Options,
    request: &Parts,
    route: Option<&'static str>,
    asked: String,
    status: StatusCode,
) -> Response {
    let reply = Envelope::failure(&err::RouteNotFound { route: asked })
        .expect("a string can always be serialized");
    Observation::of_route(options, Surface::Http, request, route)
        .answered(options, status, reply.code);
    to_response(Envelope { status, ..reply })
}
