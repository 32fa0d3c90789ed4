//! The headers that a call adds to its reply.

use std::convert::Infallible;
use std::fmt;
use std::sync::{Arc, Mutex};

use axum::extract::FromRequestParts;
use axum::response::{IntoResponseParts, ResponseParts};
use http::header::{CACHE_CONTROL, CONTENT_LENGTH, CONTENT_TYPE, SET_COOKIE, TRANSFER_ENCODING};
use http::request::Parts;
use http::{HeaderMap, HeaderName, HeaderValue};

use super::Cookie;
use crate::failure::Internal;
use crate::pipeline::lock;

/// Sets headers and cookies on the reply. It is a parameter of a route, and guards can extract it.
///
/// They go out with an output and with any failure but an `INTERNAL_ERROR`. A stream sends those that
/// are set before it begins. A header that HTTP cannot carry, such as one with a line break, makes the
/// call an internal error.
///
/// ```
/// use callspec::{Cookie, ResponseHeaders, route};
///
/// #[route(auth = none)]
/// fn accept_terms(headers: ResponseHeaders) -> Result<(), _> {
///     headers.set_cookie(Cookie::new("terms", "accepted"));
///     Ok(())
/// }
///
/// // In a test:
/// let headers = ResponseHeaders::new();
/// accept_terms(headers.clone()).unwrap();
/// assert_eq!(headers.to_map()["cache-control"], "no-store");
/// ```
#[derive(Clone, Default)]
pub struct ResponseHeaders(Arc<Mutex<Set>>);

#[derive(Default)]
struct Set {
    headers: HeaderMap,
    fault: Option<Internal>,
}

impl ResponseHeaders {
    /// For a test that calls a resolver directly. Its copies share their headers.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets a header, in place of any earlier one of its name.
    #[track_caller]
    pub fn insert(&self, name: impl TryInto<HeaderName>, value: impl TryInto<HeaderValue>) {
        match checked(name.try_into().ok(), value.try_into().ok()) {
            Ok((name, value)) => _ = lock(&self.0).headers.insert(name, value),
            Err(problem) => self.refuse(problem),
        }
    }

    /// Sets a header beside any earlier ones of its name.
    #[track_caller]
    pub fn append(&self, name: impl TryInto<HeaderName>, value: impl TryInto<HeaderValue>) {
        match checked(name.try_into().ok(), value.try_into().ok()) {
            Ok((name, value)) => _ = lock(&self.0).headers.append(name, value),
            Err(problem) => self.refuse(problem),
        }
    }

    /// Sets a cookie, and `Cache-Control: no-store` with it. Over MCP no cookie is sent.
    #[track_caller]
    pub fn set_cookie(&self, cookie: Cookie) {
        match cookie.to_header() {
            Ok(header) => _ = lock(&self.0).headers.append(SET_COOKIE, header),
            Err(problem) => self.refuse(problem),
        }
    }

    /// A copy of the headers so far.
    pub fn to_map(&self) -> HeaderMap {
        let mut headers = lock(&self.0).headers.clone();
        // A cache must not hand one caller's cookie to the next, whatever else has been set.
        if headers.contains_key(SET_COOKIE) {
            headers.insert(CACHE_CONTROL, HeaderValue::from_static("no-store"));
        }
        headers
    }

    pub(in crate::pipeline) fn is_empty(&self) -> bool {
        lock(&self.0).headers.is_empty()
    }

    /// Each takes the place of any in `headers` that has its name.
    pub(in crate::pipeline) fn copy_to(&self, headers: &mut HeaderMap) {
        if !self.is_empty() {
            headers.extend(self.to_map());
        }
    }

    #[track_caller]
    fn refuse(&self, problem: String) {
        let fault = Internal::new(problem);
        lock(&self.0).fault.get_or_insert(fault);
    }

    pub(in crate::pipeline) fn take_fault(&self) -> Option<Internal> {
        lock(&self.0).fault.take()
    }
}

/// No message quotes the value, which may be a credential.
fn checked(
    name: Option<HeaderName>,
    value: Option<HeaderValue>,
) -> Result<(HeaderName, HeaderValue), String> {
    let name =
        name.ok_or("a response header's name is empty, or has a space or a mark such as `:`")?;
    if [CONTENT_LENGTH, CONTENT_TYPE, TRANSFER_ENCODING].contains(&name) {
        return Err(format!("`{name}` follows from the output: for a file, return a `Download`"));
    }
    match value {
        Some(value) => Ok((name, value)),
        None => Err(format!("the `{name}` header has a line break, or is not printable ASCII")),
    }
}

impl<S: Sync> FromRequestParts<S> for ResponseHeaders {
    type Rejection = Infallible;

    async fn from_request_parts(request: &mut Parts, _: &S) -> Result<Self, Infallible> {
        Ok(request.extensions.get_or_insert_default::<Self>().clone())
    }
}

/// A plain axum handler sends them by returning them, as in `(headers, body)`.
impl IntoResponseParts for ResponseHeaders {
    type Error = Internal;

    fn into_response_parts(self, mut response: ResponseParts) -> Result<ResponseParts, Internal> {
        self.copy_to(response.headers_mut());
        self.take_fault().map_or(Ok(response), Err)
    }
}

impl fmt::Debug for ResponseHeaders {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(lock(&self.0).headers.keys()).finish()
    }
}
