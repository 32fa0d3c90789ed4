//! Serving a document under whatever prefix its router is nested.
//!
//! A router nested under a parameter has as many prefixes as callers care to send. So a document is
//! written once with a gap for the prefix, and each reply fills the gap without a copy.

use std::sync::{Arc, OnceLock};

use axum::Router;
use axum::extract::OriginalUri;
use bytes::Bytes;
use http::request::Parts;

use super::file::{File, get_file};
use super::response::JSON;
use crate::documents::Documents;
use crate::pipeline::Settings;
use crate::schema::first_free;

/// Gives the text of a document under a prefix.
type Write = fn(&Documents, &str) -> String;

pub(crate) fn router(
    name: &'static str,
    write: Write,
    documents: &Arc<Documents>,
    settings: &Arc<Settings>,
) -> Router {
    let path = format!("{}/{name}", documents.api.base);
    let (documents, plain, with_gaps) = (Arc::clone(documents), OnceLock::new(), OnceLock::new());
    let file = move |request: &Parts| match nesting_prefix(request) {
        "" => plain.get_or_init(|| File::new(JSON, vec![write(&documents, "").into()])).clone(),
        prefix => with_gaps.get_or_init(|| split(&documents, write)).joined_by(escaped(prefix)),
    };
    Router::new().route(&path, get_file(name, settings, file))
}

/// What `Router::nest` has taken off the front of the path.
fn nesting_prefix(request: &Parts) -> &str {
    let whole = request.extensions.get().map(|OriginalUri(whole)| whole.path());
    whole.and_then(|whole| whole.strip_suffix(request.uri.path())).unwrap_or_default()
}

/// Writes the document under a prefix that occurs nowhere else in it, and cuts that out.
fn split(documents: &Documents, write: Write) -> File {
    let plain = write(documents, "");
    let mark = first_free("<prefix>", |mark| !plain.contains(mark));
    let marked = write(documents, &mark);
    File::new(JSON, marked.split(&mark).map(|piece| Bytes::from(piece.to_owned())).collect())
}

/// As it stands inside a JSON string.
fn escaped(prefix: &str) -> String {
    let quoted = serde_json::Value::from(prefix).to_string();
    quoted[1..quoted.len() - 1].to_owned()
}
