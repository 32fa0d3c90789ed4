//! Serving content that is fixed when a spec is mounted.

use std::convert::Infallible;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use axum::body::Body;
use axum::extract::Request;
use axum::response::{IntoResponse, Response};
use axum::routing::MethodRouter;
use bytes::Bytes;
use futures_util::stream;
use http::header::{ALLOW, CACHE_CONTROL, CONTENT_LENGTH, CONTENT_TYPE, ETAG, IF_NONE_MATCH};
use http::request::Parts;
use http::{HeaderName, HeaderValue, Method, StatusCode};

use super::routing::{otherwise, wrong_method};
use crate::pipeline::{Observation, Settings, Surface};

/// Without it, axum would add an empty one to every response.
const ALLOWED: [(HeaderName, &str); 1] = [(ALLOW, "GET, HEAD")];

/// Content with an ETag.
#[derive(Clone)]
pub(crate) struct File {
    media_type: HeaderValue,
    etag: HeaderValue,
    pieces: Vec<Bytes>,
}

impl File {
    pub(crate) fn new(media_type: HeaderValue, pieces: Vec<Bytes>) -> Self {
        Self { media_type, etag: etag(&pieces), pieces }
    }

    /// The same with `text` between each two pieces. Nothing is copied but `text`, and that once.
    pub(crate) fn joined_by(&self, text: String) -> Self {
        let (etag, text) = (etag((&self.etag, &text)), Bytes::from(text));
        let pieces = self.pieces.iter().flat_map(|piece| [text.clone(), piece.clone()]).skip(1);
        Self { media_type: self.media_type.clone(), etag, pieces: pieces.collect() }
    }

    fn respond(self, request: &Parts) -> Response {
        let mut known = request
            .headers
            .get_all(IF_NONE_MATCH)
            .iter()
            .flat_map(|tags| tags.to_str().unwrap_or_default().split(','));
        // A proxy that compresses the file makes its tag weak.
        let unchanged =
            known.any(|tag| tag.trim() == "*" || tag.trim().trim_start_matches("W/") == self.etag);
        let headers = [(ETAG, self.etag), (CACHE_CONTROL, HeaderValue::from_static("no-cache"))];
        if unchanged {
            return (StatusCode::NOT_MODIFIED, headers).into_response();
        }
        let length = self.pieces.iter().map(Bytes::len).sum::<usize>();
        let content = [(CONTENT_TYPE, self.media_type), (CONTENT_LENGTH, length.into())];
        let pieces = stream::iter(self.pieces.into_iter().map(Ok::<_, Infallible>));
        (headers, content, Body::from_stream(pieces)).into_response()
    }
}

fn etag(content: impl Hash) -> HeaderValue {
    let mut hasher = DefaultHasher::new();
    content.hash(&mut hasher);
    format!("\"{:016x}\"", hasher.finish())
        .try_into()
        .expect("quoted hexadecimal is a valid header")
}

/// A route that answers `GET` and `HEAD` with a file, and is logged under `name`.
pub(crate) fn get_file(
    name: &'static str,
    settings: &Arc<Settings>,
    file: impl Fn(&Parts) -> File + Send + Sync + 'static,
) -> MethodRouter {
    let (settings, file) = (Arc::clone(settings), Arc::new(file));
    otherwise(async move |request: Request| {
        if !matches!(*request.method(), Method::GET | Method::HEAD) {
            return (ALLOWED, wrong_method(&settings, request, name)).into_response();
        }
        let (request, _) = request.into_parts();
        let observation = Observation::of_route(&settings, Surface::Http, &request, Some(name));
        let response = file(&request).respond(&request);
        observation.answered(&settings, response.status(), None);
        (ALLOWED, response).into_response()
    })
}
