//! What hooks are told about a call.

use std::sync::{Arc, LazyLock};
use std::time::Duration;

use axum::extract::{MatchedPath, OriginalUri};
use http::request::Parts;
use http::uri::PathAndQuery;
use http::{Extensions, HeaderMap, Method, Request, StatusCode};

/// A caller can make a path as long as it likes, and a log line must not grow with it.
const MAX_PATH: usize = 512;

/// The way by which a call came in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Surface {
    /// `POST {base}/{route}`, a REST path, or any other request under the base path.
    Http,
    /// An MCP tool call.
    Mcp,
    /// A plain axum route behind [`Options::layer`](crate::Options::layer).
    Plain,
}

impl Surface {
    /// A label for metrics.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Http => "http",
            Self::Mcp => "mcp",
            Self::Plain => "plain",
        }
    }
}

/// How a call ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Outcome {
    /// With its output.
    Success,
    /// With a domain or builtin failure, or on a plain route with any status from 400.
    Failure,
    /// With `INTERNAL_ERROR`.
    Internal,
    /// It was dropped unfinished, or its stream was closed, because the client hung up.
    Cancelled,
    /// It succeeded, but nobody got its output: the client had hung up, or a timeout layer had
    /// answered in its place.
    Undelivered,
    /// The caller got `SERVICE_UNAVAILABLE` at the route's `timeout`, whatever the work then came to.
    TimedOut,
}

impl Outcome {
    /// A label for metrics.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Success => "success",
            Self::Failure => "failure",
            Self::Internal => "internal",
            Self::Cancelled => "cancelled",
            Self::Undelivered => "undelivered",
            Self::TimedOut => "timed_out",
        }
    }
}

/// What hooks are told about a request. It has no body or query string, and its `Debug` no header.
#[derive(Clone)]
pub struct CallInfo {
    surface: Surface,
    method: Method,
    path: Option<PathAndQuery>,
    route: RouteLabel,
    /// Kept only once a wrapper or an error hook needs it.
    pub(super) request: Option<Arc<Parts>>,
}

#[derive(Clone)]
pub(super) enum RouteLabel {
    Unknown,
    Name(&'static str),
    Pattern(MatchedPath),
}

impl CallInfo {
    #[inline]
    pub(super) fn new(surface: Surface, route: RouteLabel, request: &Parts) -> Self {
        let uri = request.extensions.get().map_or(&request.uri, |OriginalUri(whole)| whole);
        let (method, path) = (request.method.clone(), uri.path_and_query().cloned());
        Self { surface, method, path, route, request: None }
    }

    /// The way by which the call came in.
    pub fn surface(&self) -> Surface {
        self.surface
    }

    /// The HTTP method.
    pub fn method(&self) -> &Method {
        &self.method
    }

    /// The path as the caller wrote it, up to 512 bytes. So it is not a label for metrics.
    pub fn path(&self) -> &str {
        let path = self.path.as_ref().map_or("", PathAndQuery::path);
        &path[..path.floor_char_boundary(MAX_PATH)]
    }

    /// The request's headers. They hold its credentials, so log only those that you name.
    pub fn headers(&self) -> &HeaderMap {
        &self.request().headers
    }

    /// The request's extensions, such as the id that a middleware has given it.
    pub fn extensions(&self) -> &Extensions {
        &self.request().extensions
    }

    /// An empty one if the request was lost with a hook or a guard that had to be stopped.
    pub(super) fn request(&self) -> &Parts {
        static LOST: LazyLock<Parts> = LazyLock::new(|| Request::new(()).into_parts().0);
        self.request.as_deref().unwrap_or(&LOST)
    }

    /// The route's wire name, or a plain route's pattern. It is `None` if nothing matched, so
    /// callers cannot add to the values that it takes.
    pub fn route(&self) -> Option<&str> {
        match &self.route {
            RouteLabel::Unknown => None,
            RouteLabel::Name(name) => Some(name),
            RouteLabel::Pattern(pattern) => Some(pattern.as_str()),
        }
    }
}

impl std::fmt::Debug for CallInfo {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        (f.debug_struct("CallInfo").field("surface", &self.surface).field("method", &self.method))
            .field("path", &self.path())
            .field("route", &self.route())
            .finish()
    }
}

/// What [`Options::on_call`](crate::Options::on_call) is told when a call has ended.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CallReport<'a> {
    /// The way by which the call came in.
    pub surface: Surface,
    /// As [`CallInfo::route`], so safe as a label for metrics.
    pub route: Option<&'a str>,
    /// From the arrival of the headers until the work, the stream or the download ended.
    pub duration: Duration,
    /// How the call ended.
    pub outcome: Outcome,
    /// The code of a failure.
    pub code: Option<&'static str>,
    /// The status of the output or the failure, unless the call was cancelled.
    pub status: Option<StatusCode>,
    /// Whether the caller had stopped waiting by then.
    pub abandoned: bool,
}
