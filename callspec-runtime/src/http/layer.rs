//! The edge as a tower layer, for the plain axum routes that live beside a spec.

use std::future::poll_fn;
use std::pin::{Pin, pin};
use std::sync::Arc;
use std::task::{Context, Poll};

use axum::extract::Request;
use axum::http::header::{CONTENT_ENCODING, CONTENT_LENGTH};
use axum::response::Response;
use tower::{Layer, Service};

use super::response::{Code, Unsettled, to_response};
use crate::pipeline::{Observation, poll_catching};
use crate::{Internal, Options};

impl Options {
    /// Gives plain axum routes and middleware the request log, panic capture and hooks of these
    /// options. Around a mounted spec it changes nothing, so it can wrap a whole app.
    ///
    /// ```
    /// use axum::{Router, routing::post};
    /// use callspec::{Failure, Internalize, Options};
    ///
    /// async fn upload(body: String) -> Result<(), Failure> {
    ///     Ok(std::fs::write("upload.txt", body).internal()?)
    /// }
    ///
    /// let app: Router = Router::new().route("/upload", post(upload)).layer(Options::default().layer());
    /// ```
    pub fn layer(&self) -> EdgeLayer {
        EdgeLayer(Arc::new(self.clone()))
    }
}

/// The layer that [`Options::layer`] makes.
#[derive(Clone, Debug)]
pub struct EdgeLayer(Arc<Options>);

impl<S> Layer<S> for EdgeLayer {
    type Service = Edge<S>;

    fn layer(&self, inner: S) -> Edge<S> {
        Edge { inner, options: Arc::clone(&self.0) }
    }
}

/// A service behind an [`EdgeLayer`].
#[derive(Clone, Debug)]
pub struct Edge<S> {
    inner: S,
    options: Arc<Options>,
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
        let observation = Observation::of_plain_route(&self.options, &mut request);
        let mut watch = Watch { observation, options: Arc::clone(&self.options), ended: false };
        // The service that was polled ready is called inside the future, where a panic is caught.
        let fresh = self.inner.clone();
        let mut ready = std::mem::replace(&mut self.inner, fresh);
        Box::pin(async move {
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
        })
    }
}

/// Reports the call as cancelled if it is dropped before it ends.
struct Watch {
    observation: Observation,
    options: Arc<Options>,
    ended: bool,
}

impl Watch {
    fn finish(&mut self, mut response: Response, panic: Option<Internal>) -> Response {
        let unsettled = response.extensions_mut().remove::<Arc<Unsettled>>();
        if let Some(error) = panic.or_else(|| unsettled?.take()) {
            let reply = self.observation.settle(&self.options, &error, &[]);
            response.extensions_mut().insert(Code(reply.code));
            replace_content(&mut response, to_response(reply));
        }
        let code = response.extensions().get().and_then(|Code(code)| *code);
        self.observation.answered(&self.options, response.status(), code);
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
            self.observation.abandon();
            self.observation.cancelled(&self.options);
        }
    }
}
