//! The transport that hands a request to a router.

use std::fmt;
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::{Arc, mpsc};

use axum::Router;
use axum::body::Body;
use axum::extract::connect_info::{ConnectInfo, MockConnectInfo};
use futures_util::{StreamExt, TryStreamExt};
use http::header::{CONTENT_LENGTH, CONTENT_TYPE, HOST};
use http::{HeaderValue, Response};
use tower::Service;

use super::jar::Jar;
use crate::client::NetworkError;
use crate::client::platform::{Chunks, Pending};
use crate::client::transport::{Request, Transport};

#[derive(Clone)]
pub(super) struct InProcess {
    router: Router,
    /// Empty, or with a first slash and no last one.
    base: String,
    peer: Option<SocketAddr>,
    pub(super) jar: Arc<Jar>,
}

impl InProcess {
    pub(super) fn new(router: Router, base: &str) -> Self {
        let segments = base.split('/').filter(|segment| !segment.is_empty());
        let base = segments.flat_map(|segment| ["/", segment]).collect();
        Self { router, base, peer: None, jar: Arc::default() }
    }

    pub(super) fn with_peer(&self, peer: SocketAddr) -> Self {
        Self { peer: Some(peer), ..self.clone() }
    }

    async fn request(
        &self,
        path: &str,
        call: Request,
        on_broken_file: mpsc::Sender<reqwest::Error>,
    ) -> Result<http::Request<Body>, NetworkError> {
        let Request { mut headers, input, files, .. } = call;
        headers.entry(HOST).or_insert(HeaderValue::from_static("localhost"));
        self.jar.add_to(&mut headers, path).map_err(NetworkError::new)?;
        let body = if let Some(files) = files {
            let form = files.form(&input).await?;
            let kind = format!("multipart/form-data; boundary={}", form.boundary());
            headers.insert(CONTENT_TYPE, kind.try_into().map_err(NetworkError::new)?);
            Body::from_stream(form.into_stream().map_err(move |error| {
                _ = on_broken_file.send(error);
                "the upload was aborted"
            }))
        } else {
            headers.insert(CONTENT_LENGTH, input.len().into());
            input.into()
        };
        let request = http::Request::post(path);
        let request = match self.peer {
            Some(peer) => request.extension(ConnectInfo(peer)),
            None => request.extension(MockConnectInfo(SocketAddr::from((Ipv4Addr::LOCALHOST, 0)))),
        };
        let mut request = request.body(body).map_err(NetworkError::new)?;
        *request.headers_mut() = headers;
        Ok(request)
    }
}

impl Transport for InProcess {
    fn send(&self, call: Request) -> Pending<'_, Result<Response<Chunks>, NetworkError>> {
        Box::pin(async move {
            let path = format!("{}/{}", self.base, call.route);
            let (on_broken_file, broken_file) = mpsc::channel();
            let request = self.request(&path, call, on_broken_file).await?;
            // A router is always ready.
            let Ok(response) = self.router.clone().call(request).await;
            // Over HTTP the call would be cut here, and no response would come.
            if let Ok(error) = broken_file.try_recv() {
                return Err(NetworkError::new(error));
            }
            self.jar.keep(response.headers(), &self.base);
            Ok(response.map(|body| body.into_data_stream().map_err(NetworkError::new).boxed()))
        })
    }
}

/// Leaves the cookies out.
impl fmt::Debug for InProcess {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("InProcess").field("peer", &self.peer).finish_non_exhaustive()
    }
}
