//! The client, and all that can be set on it.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use reqwest::Url;
use serde::Serialize;

use super::headers::SentHeaders;
use super::read::SchemaCheck;
use super::transport::{Http, Transport};
use super::{SetupError, platform};

/// Calls the routes that are mounted at one URL. It follows no redirects, and sends a call again
/// only if the server says that it never took it.
///
/// Each `with_` method gives a cheap copy that shares the connections, so it serves both for a
/// lasting setting and for a single call: `client.with_token(token).call(..)`.
#[derive(Clone)]
pub struct Client {
    pub(crate) transport: Arc<dyn Transport>,
    /// For `Debug`.
    base: Arc<str>,
    pub(super) headers: SentHeaders,
    pub(super) timeout: Option<Duration>,
    pub(super) idle_timeout: Option<Duration>,
    pub(super) reply_limit: usize,
    pub(super) check: Option<SchemaCheck>,
    #[cfg(target_family = "wasm")]
    pub(super) has_browser_cookies: bool,
}

impl Client {
    /// A client for a mount such as `https://example.com/v1`.
    pub fn new(base_url: impl AsRef<str>) -> Result<Self, SetupError> {
        let base = parse_base(base_url.as_ref())?;
        Ok(Self::over_http(Http { client: platform::default_http(&base)?, base }))
    }

    /// A client that sends through `http`, for its certificates, proxy, pool or cookie store.
    ///
    /// Its policies then apply, so build it with `redirect(Policy::none())`. By default reqwest
    /// follows a redirect, and may turn the call into a `GET` as it does.
    pub fn from_reqwest(
        base_url: impl AsRef<str>,
        http: reqwest::Client,
    ) -> Result<Self, SetupError> {
        Ok(Self::over_http(Http { client: http, base: parse_base(base_url.as_ref())? }))
    }

    fn over_http(http: Http) -> Self {
        Self {
            timeout: Some(Duration::from_secs(30)),
            // Three of the server's keep-alives.
            idle_timeout: Some(Duration::from_secs(45)),
            reply_limit: 32 * 1024 * 1024,
            ..Self::unlimited(http.base.as_str().into(), Arc::new(http), None)
        }
    }

    /// A client with no timeout and no limit.
    pub(crate) fn unlimited(
        base: Arc<str>,
        transport: Arc<dyn Transport>,
        check: Option<SchemaCheck>,
    ) -> Self {
        Self {
            transport,
            base,
            headers: SentHeaders::new(),
            timeout: None,
            idle_timeout: None,
            reply_limit: usize::MAX,
            check,
            #[cfg(target_family = "wasm")]
            has_browser_cookies: false,
        }
    }

    /// Sends this bearer token, in place of any earlier one.
    #[must_use]
    pub fn with_token(&self, token: impl AsRef<str>) -> Self {
        self.with_header("authorization", format!("Bearer {}", token.as_ref()))
    }

    /// Sends this header, such as an API key, in place of any earlier one of its name. If HTTP
    /// cannot carry it, each call is a [`NetworkError`](super::NetworkError) that says so.
    #[must_use]
    pub fn with_header(&self, name: impl AsRef<str>, value: impl AsRef<str>) -> Self {
        Self { headers: self.headers.with(name.as_ref(), value.as_ref()), ..self.clone() }
    }

    /// Sends a header for each field of the struct that a route takes as `Headers<T>`. A field
    /// that is written as `null` removes its header.
    #[must_use]
    pub fn with_headers(&self, headers: &impl Serialize) -> Self {
        Self { headers: self.headers.with_fields(headers), ..self.clone() }
    }

    /// Sends this cookie, in place of any earlier one of its name.
    #[cfg(not(target_family = "wasm"))]
    #[must_use]
    pub fn with_cookie(&self, name: impl AsRef<str>, value: impl AsRef<str>) -> Self {
        Self { headers: self.headers.with_cookie(name.as_ref(), value.as_ref()), ..self.clone() }
    }

    /// Lets the browser send and keep cookies though the server is on another origin.
    #[cfg(target_family = "wasm")]
    #[must_use]
    pub fn with_browser_cookies(&self) -> Self {
        Self { has_browser_cookies: true, ..self.clone() }
    }

    /// Asks a stream to resume after this [id](super::EventStream::last_event_id).
    #[must_use]
    pub fn with_last_event_id(&self, id: impl AsRef<str>) -> Self {
        self.with_header(super::events::LAST_EVENT_ID, id)
    }

    /// How long a call may take, from connecting to the reply's last byte. 30 seconds by default.
    /// A stream, an upload and a download have the idle timeout instead.
    #[must_use]
    pub fn with_timeout(&self, timeout: Duration) -> Self {
        Self { timeout: Some(timeout), ..self.clone() }
    }

    /// How long a stream, an upload or a download may go with no byte moving. 45 seconds by default.
    #[must_use]
    pub fn with_idle_timeout(&self, timeout: Duration) -> Self {
        Self { idle_timeout: Some(timeout), ..self.clone() }
    }

    /// The largest reply or event, beyond which it is an `UNKNOWN_ERROR`. 32 MiB by default.
    #[must_use]
    pub fn with_reply_limit(&self, bytes: usize) -> Self {
        Self { reply_limit: bytes, ..self.clone() }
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
    Err(SetupError::new(problem))
}

impl fmt::Debug for Client {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Client")
            .field("base_url", &self.base)
            .field("headers", &self.headers)
            .field("timeout", &self.timeout)
            .field("idle_timeout", &self.idle_timeout)
            .field("reply_limit", &self.reply_limit)
            .finish_non_exhaustive()
    }
}
