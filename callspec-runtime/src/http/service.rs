//! The tower service of one route.

use std::convert::Infallible;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};

use axum::extract::Request;
use axum::response::Response;
use http::header::{CACHE_CONTROL, CONTENT_TYPE};
use http::{HeaderValue, StatusCode};
use tower::Service;

use super::events::ServerSentEvents;
use super::response::{answer_to_response, challenge};
use crate::pipeline::{Answer, Arrival, Endpoint, Running, Source, Surface};
use crate::route::{Access, Rest, RouteDef};

#[derive(Clone)]
pub(super) struct RouteService {
    pub(super) endpoint: Arc<Endpoint>,
    /// Whether it stands at the route's REST path, and not at its name.
    pub(super) is_rest: bool,
}

impl Service<Request> for RouteService {
    type Response = Response;
    type Error = Infallible;
    type Future = RouteFuture;

    fn poll_ready(&mut self, _: &mut Context<'_>) -> Poll<Result<(), Infallible>> {
        Poll::Ready(Ok(()))
    }

    fn call(&mut self, request: Request) -> RouteFuture {
        let (def, (request, body)) = (self.endpoint.def, request.into_parts());
        let rest = def.rest.as_ref().filter(|_| self.is_rest);
        let source = if self.is_rest { Source::Rest(body) } else { Source::Body(body) };
        let framing = def.events.map(|_| Box::new(ServerSentEvents) as _);
        let arrival = Arrival { surface: Surface::Http, request: request.into(), source, framing };
        RouteFuture { running: Running::start(Arc::clone(&self.endpoint), arrival), def, rest }
    }
}

pub(super) struct RouteFuture {
    running: Running,
    def: &'static RouteDef,
    rest: Option<&'static Rest>,
}

impl Future for RouteFuture {
    type Output = Result<Response, Infallible>;

    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Self::Output> {
        let Self { running, def, rest } = self.get_mut();
        running.poll(cx, |answer| write(answer, def, *rest)).map(Ok)
    }
}

fn write(answer: Answer, def: &RouteDef, rest: Option<&Rest>) -> Response {
    let mut response = answer_to_response(answer);
    if response.status() == StatusCode::UNAUTHORIZED {
        challenge(&mut response, def.schemes);
    }
    let Some(rest) = rest else { return response };
    // A shared cache knows that `Authorization` makes a reply personal, but not a cookie or a key.
    if rest.method == "GET" && def.access != Access::Open {
        response.headers_mut().entry(CACHE_CONTROL).or_insert(HeaderValue::from_static("private"));
    }
    if response.status() == StatusCode::OK {
        *response.status_mut() = rest.success();
    }
    if response.status() == StatusCode::NO_CONTENT {
        response.headers_mut().remove(CONTENT_TYPE);
        *response.body_mut() = ().into();
    }
    response
}
