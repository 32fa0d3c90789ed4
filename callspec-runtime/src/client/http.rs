//! The client that calls a server over HTTP.

use std::error::Error;
use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use axum::BoxError;
use axum::http::{Method, Response};
use http_body_util::{BodyExt, LengthLimitError, Limited};
use reqwest::{Request, Url, redirect, retry};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::contract::Contract;
use super::reply::Reply;
use super::request::{self, Headers};
use super::response::Reason;
use super::{CallError, NetworkError};
use crate::failure::FailureEnum;
use crate::failure::decode::Declared;

/// Calls the routes that are mounted at one URL. It follows no redirects and never retries.
///
/// Each `with_` method gives a cheap copy that shares the connections, so it serves both for a
/// lasting setting and for a single call: `client.with_token(token).call(..)`.
#[derive(Clone)]
pub struct Client {
    http: reqwest::Client,
    base: Arc<Url>,
    headers: Headers,
    timeout: Duration,
    reply_limit: usize,
}

impl Client {
    /// A client for a mount such as `https://example.com/v1`.
    pub fn new(base_url: impl AsRef<str>) -> Result<Self, SetupError> {
        let base = parse_base(base_url.as_ref())?;
        let builder =
            || reqwest::Client::builder().redirect(redirect::Policy::none()).retry(retry::never());
        let http = builder().build().or_else(|error| match base.scheme() {
            // A slim container has no root certificates, and plain HTTP needs none.
            "http" => builder().tls_certs_only([]).build(),
            _ => Err(error),
        });
        let http = http.map_err(|error| SetupError::caused("HTTP cannot be set up", error))?;
        Ok(Self::of_parts(base, http))
    }

    /// A client that sends through `http`, for its certificates, proxy or pool.
    ///
    /// Its policies then apply, so build it with `redirect(Policy::none())`. By default reqwest
    /// follows a redirect, and may turn the call into a `GET` as it does.
    pub fn from_reqwest(
        base_url: impl AsRef<str>,
        http: reqwest::Client,
    ) -> Result<Self, SetupError> {
        Ok(Self::of_parts(parse_base(base_url.as_ref())?, http))
    }

    fn of_parts(base: Url, http: reqwest::Client) -> Self {
        Self {
            http,
            base: Arc::new(base),
            headers: Headers::new(),
            timeout: Duration::from_secs(30),
            reply_limit: 32 * 1024 * 1024,
        }
    }

    /// Sends this bearer token, in place of any earlier one.
    #[must_use]
    pub fn with_token(&self, token: impl AsRef<str>) -> Self {
        self.with_headers(self.headers.with_token(token.as_ref()))
    }

    /// Sends this header, in place of any earlier one of its name. If HTTP cannot carry it, each
    /// call is a [`NetworkError`] that says so.
    #[must_use]
    pub fn with_header(&self, name: impl AsRef<str>, value: impl AsRef<str>) -> Self {
        self.with_headers(self.headers.with(name.as_ref(), value.as_ref()))
    }

    fn with_headers(&self, headers: Headers) -> Self {
        Self { http: self.http.clone(), base: Arc::clone(&self.base), headers, ..*self }
    }

    /// How long a call may take, from connecting to the reply's last byte. 30 seconds by default.
    #[must_use]
    pub fn with_timeout(&self, timeout: Duration) -> Self {
        Self { timeout, ..self.clone() }
    }

    /// The largest reply, beyond which it is an `UNKNOWN_ERROR`. 32 MiB by default.
    #[must_use]
    pub fn with_reply_limit(&self, bytes: usize) -> Self {
        Self { reply_limit: bytes, ..self.clone() }
    }

    /// Calls a route. One that has no input takes `&()`.
    ///
    /// The future borrows nothing, so it can be spawned as it is. Dropping it abandons the call.
    pub fn call<R, I, O, F, E>(
        &self,
        _route: R,
        input: &I,
    ) -> impl Future<Output = Result<O, CallError<F>>> + use<R, I, O, F, E>
    where
        R: Contract<I, O, F, E>,
        I: Serialize,
        O: DeserializeOwned,
        F: FailureEnum,
        E: Declared<F>,
    {
        let request =
            request::input::<R, I, O, F, E>(input).and_then(|body| self.request(R::NAME, body));
        let (http, limit) = (self.http.clone(), self.reply_limit);
        async move {
            match exchange(http, request?, limit).await {
                Ok(Received::Whole(reply)) => reply.result::<O, F, E>(),
                Ok(Received::TooLarge(reply)) => Err(reply.unknown(Reason::TooLarge { limit })),
                Err(error) => Err(CallError::Network(NetworkError(error))),
            }
        }
    }

    fn request<F>(&self, route: &str, body: Vec<u8>) -> Result<Request, CallError<F>> {
        let mut url = Url::clone(&self.base);
        url.path_segments_mut().expect("an HTTP URL has a path").pop_if_empty().push(route);
        let mut request = Request::new(Method::POST, url);
        *request.headers_mut() = self.headers.to_map()?;
        *request.body_mut() = Some(body.into());
        *request.timeout_mut() = Some(self.timeout);
        Ok(request)
    }
}

enum Received {
    Whole(Reply),
    /// Without its body.
    TooLarge(Reply),
}

async fn exchange(
    http: reqwest::Client,
    request: Request,
    limit: usize,
) -> Result<Received, BoxError> {
    let (head, body) = Response::from(http.execute(request).await?).into_parts();
    let reply = |body| Reply { status: head.status, headers: head.headers, body };
    match Limited::new(body, limit).collect().await {
        Ok(body) => Ok(Received::Whole(reply(body.to_bytes()))),
        Err(error) if error.is::<LengthLimitError>() => Ok(Received::TooLarge(reply("".into()))),
        Err(error) => Err(error),
    }
}

/// No message quotes the URL, as it may hold a password.
fn parse_base(text: &str) -> Result<Url, SetupError> {
    const FORM: &str = "the base URL must have the form `https://example.com/v1`";
    let mut url = Url::parse(text).map_err(|error| SetupError::caused(FORM, error))?;
    let problem = if !matches!(url.scheme(), "http" | "https") {
        "the base URL must start with `http://` or `https://`"
    } else if !url.username().is_empty() || url.password().is_some() {
        "the base URL must not hold credentials: send them with `with_token` or `with_header`"
    } else if url.query().is_some() || url.fragment().is_some() {
        "the base URL must end with its path: remove the part from `?` or `#` on"
    } else {
        let path = url.path().trim_end_matches('/').to_owned();
        url.set_path(&path);
        return Ok(url);
    };
    Err(SetupError::new(problem.to_owned()))
}

impl fmt::Debug for Client {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Client")
            .field("base_url", &self.base.as_str())
            .field("headers", &self.headers)
            .field("timeout", &self.timeout)
            .field("reply_limit", &self.reply_limit)
            .finish_non_exhaustive()
    }
}

/// Why a [`Client`] cannot be made, or cannot use a header that it was given.
#[derive(Debug)]
pub struct SetupError {
    problem: String,
    cause: Option<BoxError>,
}

impl SetupError {
    pub(super) fn new(problem: String) -> Self {
        Self { problem, cause: None }
    }

    fn caused(problem: &str, cause: impl Into<BoxError>) -> Self {
        Self { problem: problem.to_owned(), cause: Some(cause.into()) }
    }
}

impl fmt::Display for SetupError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.problem)
    }
}

impl Error for SetupError {
    fn source(&self) -> Option<&(dyn Error + 'static)> {
        Some(&**self.cause.as_ref()?)
    }
}
