//! The edge as a tower layer, for the plain axum routes that live beside a spec.

use std::future::poll_fn;
use std::pin::{Pin, pin};
use std::sync::Arc;
use std::task::{Context, Poll};

use axum::extract::Request;
use axum::response::Response;
use http::header::{CONTENT_ENCODING, CONTENT_LENGTH};
use tower::{Layer, Service};

use super::response::{Code, Unsettled, to_response};
use crate::failure::Internal;
use crate::pipeline::{Attended, Link, Observation, Settings, poll_catching};

/// The layer that [`Options::layer`](crate::Options::layer) makes.
#[derive(Clone, Debug)]
pub struct EdgeLayer(Arc<Settings>);

impl EdgeLayer {
    pub(crate) fn new(settings: Settings) -> Self {
        Self(settings.into())
    }
}

impl<S> Layer<S> for EdgeLayer {
    type Service = Edge<S>;

    fn layer(&self, inner: S) -> Edge<S> {
        Edge { inner, settings: Arc::clone(&self.0) }
    }
}

/// A service behind an [`EdgeLayer`].
#[derive(Clone, Debug)]
pub struct Edge<S> {
    inner: S,
    settings: Arc<Settings>,
}

impl<S, B> Service<Request<B>> for Edge<S>
where
    S: Service<Request<B>, Response = Response, Future: Send> + Clone + Send + 'static,
    B: Send + 'static,
{
    type Response = Response;
    type Error = S::Error;
    type Future = Pin<Box<dyn Future<Output = Result<Response, S::Error>> + Send>>;

    fn poll_ready(&mut self, cx: &mut Context<'_>) -> Poll<Result<(), S::Error>> {
        self.inner.poll_ready(cx)
    }

    fn call(&mut self, request: Request<B>) -> Self::Future {
        let (mut request, body) = request.into_parts();
        self.settings.trusted_origins.lend_to(&mut request);
        let (observation, link) = Observation::of_plain_route(&self.settings, &mut request);
        let mut watch = Watch { observation, settings: Arc::clone(&self.settings), ended: false };
        // The service that was polled ready is called inside the future, where a panic is caught.
        let fresh = self.inner.clone();
        let mut ready = std::mem::replace(&mut self.inner, fresh);
        let stack = Box::pin(async move {
            let mut handler =
                pin!(async move { ready.call(Request::from_parts(request, body)).await });
            let caught = poll_fn(|cx| {
                let _span = watch.observation.enter();
                poll_catching(handler.as_mut(), cx)
            });
            match caught.await {
                Ok(response) => response.map(|response| watch.finish(response, None)),
                Err(panic) => Ok(watch.finish(Response::default(), Some(panic))),
            }
        });
        Box::pin(Protected {
            stack: Some(stack),
            link,
            _attended: Attended::new(&self.settings.lifecycle),
        })
    }
}

/// All that is inside the layer. If it is dropped while a route in it is at work, it goes on alone.
struct Protected<F: Future + Send + 'static> {
    stack: Option<Pin<Box<F>>>,
    link: Arc<Link>,
    /// So that a shutdown waits for plain handlers too.
    _attended: Attended,
}

impl<E, F: Future<Output = Result<Response, E>> + Send> Future for Protected<F> {
    type Output = F::Output;

    fn poll(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<F::Output> {
        let stack = self.stack.as_mut().expect("polled after completion");
        let Poll::Ready(response) = stack.as_mut().poll(cx) else {
            return self.link.poll_early(cx).map(Ok);
        };
        self.stack = None;
        Poll::Ready(response)
    }
}

impl<F: Future + Send> Drop for Protected<F> {
    fn drop(&mut self) {
        if let Some(stack) = self.stack.take() {
            self.link.finish_alone(async move { drop(stack.await) });
        }
    }
}

/// Reports the call as cancelled if it is dropped before it ends.
struct Watch {
    observation: Observation,
    settings: Arc<Settings>,
    ended: bool,
}

impl Watch {
    fn finish(&mut self, mut response: Response, panic: Option<Internal>) -> Response {
        let unsettled = response.extensions_mut().remove::<Arc<Unsettled>>();
        if let Some(error) = panic.or_else(|| unsettled?.take()) {
            let reply = self.observation.settle(&self.settings, &error, &[]);
            response.extensions_mut().insert(Code(reply.code));
            replace_content(&mut response, to_response(reply));
        }
        let code = response.extensions().get().and_then(|Code(code)| *code);
        self.observation.answered(&self.settings, response.status(), code);
        self.ended = true;
        response
    }
}

/// Keeps the headers that middleware in between has added, such as those of CORS.
fn replace_content(response: &mut Response, new: Response) {
    let (new, body) = new.into_parts();
    *response.status_mut() = new.status;
    *response.body_mut() = body;
    response.headers_mut().remove(CONTENT_LENGTH);
    response.headers_mut().remove(CONTENT_ENCODING);
    response.headers_mut().extend(new.headers);
}

impl Drop for Watch {
    fn drop(&mut self) {
        if !self.ended {
            self.observation.dropped(&self.settings, None);
        }
    }
}
