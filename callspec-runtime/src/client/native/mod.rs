//! HTTP, time and files outside a browser. `browser.rs` has the same items for wasm.

mod content;
mod tls;

use std::error::Error;
use std::iter;
use std::time::{Duration, SystemTime};

use bytes::Bytes;
use futures_util::TryStreamExt;
use futures_util::future::BoxFuture;
use futures_util::stream::BoxStream;
use http::header::{CONTENT_LENGTH, TRANSFER_ENCODING};
use http::{Response, Version};
use http_body_util::BodyExt;
use reqwest::{Url, redirect, retry};
pub(super) use tokio::time::sleep;

pub(super) use self::content::Content;
use super::transport::{Http, Request, Transport, Unframed};
use super::{NetworkError, SetupError};

pub(crate) type Pending<'a, T> = BoxFuture<'a, T>;
pub(crate) type Chunks = BoxStream<'static, Result<Bytes, NetworkError>>;

/// An upload tells of each chunk that goes out, so it can be held to the idle timeout.
pub(super) const SEES_UPLOADS: bool = true;

/// How often a request that the server never took is sent again.
const RESENDS: u32 = 20;

pub(super) fn now() -> SystemTime {
    SystemTime::now()
}

pub(super) fn is_connect(error: &reqwest::Error) -> bool {
    error.is_connect()
}

pub(super) fn default_http(base: &Url) -> Result<reqwest::Client, SetupError> {
    reqwest::Client::builder()
        .user_agent(concat!("callspec/", env!("CARGO_PKG_VERSION")))
        .redirect(redirect::Policy::none())
        // `send` does it, also for an upload, whose body reqwest cannot copy.
        .retry(retry::never())
        .tls_backend_preconfigured(tls::config(base.scheme() == "https")?)
        .build()
        .map_err(|error| SetupError::caused("HTTP cannot be set up", error))
}

impl Transport for Http {
    fn send(&self, request: Request) -> Pending<'_, Result<Response<Chunks>, NetworkError>> {
        Box::pin(async move {
            let mut resent = 0;
            loop {
                // The client's own timeouts apply, and not that of a user's `reqwest::Client`.
                match self.request(&request).await?.timeout(Duration::MAX).send().await {
                    Ok(response) => return Ok(received(response.into())),
                    Err(error) if resent < RESENDS && was_never_taken(&error) => {}
                    Err(error) => return Err(NetworkError::new(error)),
                }
                sleep(Duration::from_millis(resent.pow(2).into())).await;
                resent += 1;
            }
        })
    }
}

/// Whether the route cannot have run, so that the request is safe to send again.
///
/// HTTP/2 says which requests a server has not begun: those that it refuses, and those beyond the
/// last one that its `GOAWAY` names (RFC 9113, 8.7). nginx sends one after each 1,000 requests.
/// hyper then cancels the requests that were still waiting for their turn on that connection.
fn was_never_taken(error: &(dyn Error + 'static)) -> bool {
    let is_declined = |error: &h2::Error| {
        let expected =
            if error.is_go_away() { h2::Reason::NO_ERROR } else { h2::Reason::REFUSED_STREAM };
        error.is_remote() && error.reason() == Some(expected)
    };
    iter::successors(Some(error), |&error| error.source()).any(|cause| {
        cause.downcast_ref().is_some_and(is_declined)
            || cause.downcast_ref().is_some_and(hyper::Error::is_canceled)
    })
}

fn received(mut response: Response<reqwest::Body>) -> Response<Chunks> {
    let has = |name| response.headers().contains_key(name);
    if response.version() < Version::HTTP_2 && !has(CONTENT_LENGTH) && !has(TRANSFER_ENCODING) {
        response.extensions_mut().insert(Unframed);
    }
    response.map(|body| Box::pin(body.into_data_stream().map_err(NetworkError::new)) as Chunks)
}
