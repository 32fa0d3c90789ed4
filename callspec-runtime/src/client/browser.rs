//! HTTP and time in a browser, where `fetch` does the work. `native/` has the same items.

use std::sync::Arc;
use std::time::{Duration, SystemTime};

use bytes::Bytes;
use futures_util::TryStreamExt;
use futures_util::future::LocalBoxFuture;
use futures_util::stream::LocalBoxStream;
use http::{Response, StatusCode};
use reqwest::Url;
use reqwest::multipart::Part;
use tokio::sync::Notify;

use super::transport::{Http, Request, Transport};
use super::{NetworkError, SetupError};

pub(crate) type Pending<'a, T> = LocalBoxFuture<'a, T>;
pub(crate) type Chunks = LocalBoxStream<'static, Result<Bytes, NetworkError>>;

/// `fetch` says nothing until the reply comes, so a long upload cannot be told from a stalled one.
pub(super) const SEES_UPLOADS: bool = false;

/// Where the bytes of an upload come from.
#[derive(Clone)]
pub(super) enum Content {
    Bytes(Bytes),
}

impl Content {
    pub(super) async fn part(&self, _progress: &Arc<Notify>) -> Result<Part, SetupError> {
        let Self::Bytes(bytes) = self;
        Ok(Part::stream(bytes.clone()))
    }
}

pub(super) async fn sleep(duration: Duration) {
    // `setTimeout` fires at once if it is given more than this.
    let longest = Duration::from_millis(i32::MAX as u64);
    gloo_timers::future::sleep(duration.min(longest)).await;
}

pub(super) fn now() -> SystemTime {
    SystemTime::UNIX_EPOCH + web_time::UNIX_EPOCH.elapsed().unwrap_or_default()
}

pub(super) fn is_connect(_: &reqwest::Error) -> bool {
    false
}

pub(super) fn default_http(_: &Url) -> Result<reqwest::Client, SetupError> {
    reqwest::Client::builder()
        .build()
        .map_err(|error| SetupError::caused("HTTP cannot be set up", error))
}

impl Transport for Http {
    fn send(&self, request: Request) -> Pending<'_, Result<Response<Chunks>, NetworkError>> {
        Box::pin(async move {
            let mut builder = self.request(&request).await?;
            if request.has_browser_cookies {
                builder = builder.fetch_credentials_include();
            }
            let fetched = builder.send().await.map_err(NetworkError::new)?;
            // `fetch` has followed any redirect, and where it led is not the route's answer.
            let was_redirected = *fetched.url() != self.url(request.route);
            let status = if was_redirected { StatusCode::FOUND } else { fetched.status() };
            let headers = fetched.headers().clone();
            let chunks: Chunks = Box::pin(fetched.bytes_stream().map_err(NetworkError::new));
            let mut response = Response::new(chunks);
            (*response.status_mut(), *response.headers_mut()) = (status, headers);
            Ok(response)
        })
    }
}
