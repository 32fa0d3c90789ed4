//! How a request travels: over HTTP, or into a router.

use std::pin::pin;
use std::time::Duration;

use bytes::{Bytes, BytesMut};
use futures_util::future::{Either, select};
use futures_util::{StreamExt, stream};
use http::{HeaderMap, Response};
use reqwest::{RequestBuilder, Url};

use super::NetworkError;
use super::platform::{self, Chunks, Pending};
use super::upload::Parts;

/// Carries the requests of a client.
pub(crate) trait Transport: Send + Sync {
    /// Gives the response as soon as its head has come.
    fn send(&self, request: Request) -> Pending<'_, Result<Response<Chunks>, NetworkError>>;
}

/// One call, ready to be sent.
pub(crate) struct Request {
    pub(crate) route: &'static str,
    pub(crate) headers: HeaderMap,
    /// JSON.
    pub(crate) input: Bytes,
    pub(crate) files: Option<Parts>,
    #[cfg(target_family = "wasm")]
    pub(crate) has_browser_cookies: bool,
}

/// The transport to a server. Each platform has its own way to send what this prepares.
pub(super) struct Http {
    pub(super) client: reqwest::Client,
    pub(super) base: Url,
}

impl Http {
    pub(super) fn url(&self, route: &str) -> Url {
        let mut url = self.base.clone();
        url.path_segments_mut().expect("an HTTP URL has a path").pop_if_empty().push(route);
        url
    }

    pub(super) async fn request(&self, request: &Request) -> Result<RequestBuilder, NetworkError> {
        let builder = self.client.post(self.url(request.route)).headers(request.headers.clone());
        Ok(match &request.files {
            // Boxed, so that the future of a plain call stays small.
            Some(files) => builder.multipart(Box::pin(files.form(&request.input)).await?),
            None => builder.body(request.input.clone()),
        })
    }
}

/// Marks a response whose body ends only by the closing of its connection.
#[derive(Clone, Copy)]
pub(super) struct Unframed;

/// Gives up on `work` after `limit`.
pub(super) async fn within<T>(
    limit: Option<Duration>,
    work: impl Future<Output = T>,
) -> Result<T, NetworkError> {
    let Some(limit) = limit else { return Ok(work.await) };
    match select(pin!(work), pin!(platform::sleep(limit))).await {
        Either::Left((done, _)) => Ok(done),
        Either::Right(_) => Err(NetworkError::timed_out(limit)),
    }
}

/// The same chunks, but a wait of `limit` for the next one is an error.
pub(super) fn unless_idle(limit: Option<Duration>, chunks: Chunks) -> Chunks {
    Box::pin(stream::unfold(chunks, move |mut chunks| async move {
        let chunk = within(limit, chunks.next()).await.unwrap_or_else(|idle| Some(Err(idle)));
        Some((chunk?, chunks))
    }))
}

/// A whole body, or `None` if it is over `limit`.
pub(super) async fn collect(
    chunks: &mut Chunks,
    limit: usize,
) -> Result<Option<Bytes>, NetworkError> {
    let mut body = BytesMut::new();
    while let Some(chunk) = chunks.next().await.transpose()? {
        if chunk.len() > limit - body.len() {
            return Ok(None);
        }
        if body.is_empty() {
            body = chunk.into();
        } else {
            body.extend_from_slice(&chunk);
        }
    }
    Ok(Some(body.freeze()))
}
