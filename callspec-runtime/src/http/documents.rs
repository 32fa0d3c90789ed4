//! Serving `callspec.json` and `openapi.json`.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Arc, Mutex, PoisonError};

use axum::Router;
use axum::body::Bytes;
use axum::extract::{OriginalUri, Request};
use axum::http::header::{ALLOW, CACHE_CONTROL, CONTENT_TYPE, ETAG, IF_NONE_MATCH};
use axum::http::request::Parts;
use axum::http::{HeaderValue, Method, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::routing::MethodRouter;

use super::response::JSON;
use super::routing::{otherwise, wrong_method};
use crate::api::{Api, Visibility};
use crate::documents::Documents;
use crate::pipeline::{Observation, Settings, Surface};

const CALLSPEC: &str = "callspec.json";
const OPENAPI: &str = "openapi.json";

/// `docs` is kept free even without the explorer, so that turning that feature on breaks nothing.
pub(crate) const RESERVED: [(&str, &str); 3] =
    [(CALLSPEC, "the contract"), (OPENAPI, "the OpenAPI document"), ("docs", "the explorer")];

/// A router nested under a parameter has as many prefixes as callers care to send.
const MAX_PREFIXES: usize = 8;

pub(crate) fn router(api: Api, visibility: Visibility, settings: &Arc<Settings>) -> Router {
    let base = api.base.clone();
    let documents = Arc::new(Documents::new(api, visibility));
    let serve = |name, write: fn(&Documents, &str) -> String| {
        let (documents, written) =
            (Arc::clone(&documents), Mutex::new(HashMap::<String, File>::new()));
        get_file(name, settings, move |request| {
            let prefix = nesting_prefix(request);
            let mut written = written.lock().unwrap_or_else(PoisonError::into_inner);
            if let Some(file) = written.get(prefix) {
                return file.clone();
            }
            let file = File::new(JSON, write(&documents, prefix));
            if written.len() < MAX_PREFIXES {
                written.insert(prefix.to_owned(), file.clone());
            }
            file
        })
    };
    Router::new()
        .route(&format!("{base}/{CALLSPEC}"), serve(CALLSPEC, Documents::callspec_under))
        .route(&format!("{base}/{OPENAPI}"), serve(OPENAPI, Documents::openapi_under))
}

/// What `Router::nest` has taken off the front of the path.
fn nesting_prefix(request: &Parts) -> &str {
    let whole = request.extensions.get().map(|OriginalUri(whole)| whole.path());
    whole.and_then(|whole| whole.strip_suffix(request.uri.path())).unwrap_or_default()
}

/// Fixed content, with an ETag.
#[derive(Clone)]
pub(crate) struct File {
    media_type: HeaderValue,
    etag: HeaderValue,
    bytes: Bytes,
}

impl File {
    pub(crate) fn new(media_type: HeaderValue, bytes: impl Into<Bytes>) -> Self {
        let (bytes, mut hasher) = (bytes.into(), DefaultHasher::new());
        bytes.hash(&mut hasher);
        let etag = format!("\"{:016x}\"", hasher.finish())
            .try_into()
            .expect("quoted hexadecimal is a valid header");
        Self { media_type, etag, bytes }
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
            (StatusCode::NOT_MODIFIED, headers).into_response()
        } else {
            (headers, [(CONTENT_TYPE, self.media_type)], self.bytes).into_response()
        }
    }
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
            return ([(ALLOW, "GET, HEAD")], wrong_method(&settings, request, name))
                .into_response();
        }
        let (request, _) = request.into_parts();
        let observation = Observation::of_route(&settings, Surface::Http, &request, Some(name));
        let response = file(&request).respond(&request);
        observation.answered(&settings, response.status(), None);
        response
    })
}
