//! The tower service of one route.

use std::convert::Infallible;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};

use axum::extract::Request;
use axum::response::Response;
use http::StatusCode;
use http::header::CONTENT_TYPE;
use tower::Service;

use super::events::ServerSentEvents;
use super::response::{answer_to_response, challenge};
use crate::pipeline::{Answer, Arrival, Endpoint, Running, Source, Surface};
use crate::route::RouteDef;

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
        let (source, success) = match def.rest {
            Some(rest) if self.is_rest => (Source::Rest(body), rest.success()),
            _ => (Source::Body(body), StatusCode::OK),
        };
        let framing = def.events.map(|_| Box::new(ServerSentEvents) as _);
        let arrival = Arrival { surface: Surface::Http, request, source, framing };
        RouteFuture { running: Running::start(Arc::clone(&self.endpoint), arrival), def, success }
    }
}

pub(super) struct RouteFuture {
    running: Running,
    def: &'static RouteDef,
    success: StatusCode,
}

impl Future for RouteFuture {
    type Output = Result<Response, Infallible>;

    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Self::Output> {
        let Self { running, def, success } = self.get_mut();
        running.poll(cx, |answer| write(answer, def, *success)).map(Ok)
    }
}

fn write(answer: Answer, def: &RouteDef, success: StatusCode) -> Response {
    let mut response = answer_to_response(answer);
    match response.status() {
        StatusCode::OK if success == StatusCode::NO_CONTENT => {
            response.headers_mut().remove(CONTENT_TYPE);
            (*response.status_mut(), *response.body_mut()) = (success, ().into());
        }
        StatusCode::OK => *response.status_mut() = success,
        StatusCode::UNAUTHORIZED => challenge(&mut response, def.schemes),
        _ => {}
    }
    response
}
