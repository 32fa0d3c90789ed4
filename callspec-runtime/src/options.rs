//! What a host can set when it mounts a spec.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use crate::api::Visibility;
use crate::{AnyFailure, CallInfo, CallReport, ErrorCapture, Internal};

type HandleUnhandled = dyn Fn(&Internal, &CallInfo) -> Option<AnyFailure> + Send + Sync;
type LogUnhandled = dyn Fn(&Internal, &CallInfo, &str) + Send + Sync;
type OnCall = dyn Fn(&CallReport<'_>) + Send + Sync;

/// The hooks and limits of the edge. The defaults are meant for production.
#[derive(Clone)]
#[must_use]
pub struct Options {
    pub(crate) logging: bool,
    pub(crate) capture: Option<Arc<dyn ErrorCapture>>,
    pub(crate) handle_unhandled: Option<Arc<HandleUnhandled>>,
    pub(crate) log_unhandled: Option<Arc<LogUnhandled>>,
    pub(crate) on_call: Option<Arc<OnCall>>,
    pub(crate) body_limit: usize,
    pub(crate) body_timeout: Duration,
    pub(crate) abandoned_timeout: Duration,
    pub(crate) docs: bool,
    pub(crate) visibility: Visibility,
    #[cfg(feature = "explorer")]
    pub(crate) explorer: crate::Explorer,
    #[cfg(feature = "mcp")]
    pub(crate) mcp: crate::Mcp,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            logging: true,
            capture: None,
            handle_unhandled: None,
            log_unhandled: None,
            on_call: None,
            body_limit: 2 * 1024 * 1024,
            body_timeout: Duration::from_secs(30),
            abandoned_timeout: Duration::from_secs(300),
            docs: true,
            visibility: Visibility::Public,
            #[cfg(feature = "explorer")]
            explorer: crate::Explorer::default(),
            #[cfg(feature = "mcp")]
            mcp: crate::Mcp::default(),
        }
    }
}

impl Options {
    /// Whether to log each request and each internal error. On by default.
    pub fn logging(self, logging: bool) -> Self {
        Self { logging, ..self }
    }

    /// Where internal errors are recorded, and where their trace ids come from. Without one, the
    /// id is random and the error log is where to look it up.
    pub fn capture(self, capture: impl ErrorCapture) -> Self {
        Self { capture: Some(Arc::new(capture)), ..self }
    }

    /// Gets the first look at each internal error, and may answer with a builtin or with a domain
    /// error that the route declares. An error that it answers is neither captured nor logged.
    ///
    /// ```
    /// use std::io::{Error, ErrorKind};
    /// use callspec::{Options, err};
    ///
    /// let options = Options::default().handle_unhandled(|error, _call| {
    ///     let timed_out = error.downcast_ref::<Error>()?.kind() == ErrorKind::TimedOut;
    ///     timed_out.then(|| err::service_unavailable().into())
    /// });
    /// ```
    pub fn handle_unhandled(
        self,
        hook: impl Fn(&Internal, &CallInfo) -> Option<AnyFailure> + Send + Sync + 'static,
    ) -> Self {
        Self { handle_unhandled: Some(Arc::new(hook)), ..self }
    }

    /// Replaces the log line of an internal error. The last argument is its trace id.
    pub fn log_unhandled(
        self,
        hook: impl Fn(&Internal, &CallInfo, &str) + Send + Sync + 'static,
    ) -> Self {
        Self { log_unhandled: Some(Arc::new(hook)), ..self }
    }

    /// Hears of each call when it has ended, for metrics.
    pub fn on_call(self, hook: impl Fn(&CallReport<'_>) + Send + Sync + 'static) -> Self {
        Self { on_call: Some(Arc::new(hook)), ..self }
    }

    /// The largest body, for routes without a `body_limit` of their own. 2 MiB by default.
    pub fn body_limit(self, bytes: usize) -> Self {
        Self { body_limit: bytes, ..self }
    }

    /// How long a whole body may take to arrive. 30 seconds by default.
    pub fn body_timeout(self, timeout: Duration) -> Self {
        Self { body_timeout: timeout, ..self }
    }

    /// How long a resolver may go on after its client has hung up. Then it is stopped, and that is
    /// captured as an internal error. 5 minutes by default.
    pub fn abandoned_timeout(self, timeout: Duration) -> Self {
        Self { abandoned_timeout: timeout, ..self }
    }

    /// Whether to serve `callspec.json`, `openapi.json` and the explorer. On by default.
    pub fn docs(self, docs: bool) -> Self {
        Self { docs, ..self }
    }

    /// Which routes the documents and the MCP endpoint show. Public ones by default.
    pub fn visibility(self, visibility: Visibility) -> Self {
        Self { visibility, ..self }
    }

    /// The look of the explorer at `{base}/docs`.
    #[cfg(feature = "explorer")]
    pub fn explorer(self, explorer: crate::Explorer) -> Self {
        Self { explorer, ..self }
    }

    /// The settings of the MCP endpoint, which is there if any route is marked `mcp`.
    #[cfg(feature = "mcp")]
    pub fn mcp(self, mcp: crate::Mcp) -> Self {
        Self { mcp, ..self }
    }
}

impl fmt::Debug for Options {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Options")
            .field("logging", &self.logging)
            .field("body_limit", &self.body_limit)
            .field("body_timeout", &self.body_timeout)
            .field("abandoned_timeout", &self.abandoned_timeout)
            .field("docs", &self.docs)
            .field("visibility", &self.visibility)
            .finish_non_exhaustive()
    }
}
