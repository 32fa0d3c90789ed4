//! What a host can set when it mounts a spec.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;
use std::{fmt, io};

use crate::api::Visibility;
use crate::failure::{AnyFailure, Internal};
use crate::http::EdgeLayer;
use crate::pipeline::{CallInfo, CallReport, ErrorCapture, Settings, Stopping};

/// The hooks and limits of the edge. The defaults are meant for production.
#[derive(Clone)]
#[must_use]
pub struct Options {
    pub(crate) settings: Settings,
    pub(crate) docs: bool,
    pub(crate) visibility: Visibility,
    #[cfg(feature = "explorer")]
    pub(crate) explorer: crate::explorer::Explorer,
    #[cfg(feature = "mcp")]
    pub(crate) mcp: crate::mcp::Mcp,
    /// The values that could not be used, for `mount` to report.
    pub(crate) mistakes: Vec<String>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            settings: Settings::default(),
            docs: true,
            visibility: Visibility::Public,
            #[cfg(feature = "explorer")]
            explorer: crate::explorer::Explorer::default(),
            #[cfg(feature = "mcp")]
            mcp: crate::mcp::Mcp::default(),
            mistakes: Vec::new(),
        }
    }
}

impl Options {
    /// Whether to log each request and each internal error. On by default.
    pub fn logging(mut self, logging: bool) -> Self {
        self.settings.logging = logging;
        self
    }

    /// Where internal errors are recorded, and where their trace ids come from. Without one, the
    /// id is random and the error log is where to look it up.
    pub fn capture(mut self, capture: impl ErrorCapture) -> Self {
        self.settings.capture = Some(Arc::new(capture));
        self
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
        mut self,
        hook: impl Fn(&Internal, &CallInfo) -> Option<AnyFailure> + Send + Sync + 'static,
    ) -> Self {
        self.settings.handle_unhandled = Some(Arc::new(hook));
        self
    }

    /// Replaces the log line of an internal error. The last argument is its trace id.
    pub fn log_unhandled(
        mut self,
        hook: impl Fn(&Internal, &CallInfo, &str) + Send + Sync + 'static,
    ) -> Self {
        self.settings.log_unhandled = Some(Arc::new(hook));
        self
    }

    /// Hears of each call when it has ended, for metrics.
    pub fn on_call(mut self, hook: impl Fn(&CallReport<'_>) + Send + Sync + 'static) -> Self {
        self.settings.on_call = Some(Arc::new(hook));
        self
    }

    /// The largest body, for routes without a `body_limit` of their own. 2 MiB by default.
    pub fn body_limit(mut self, bytes: usize) -> Self {
        self.settings.body_limit = bytes;
        self
    }

    /// How long a JSON body may take to arrive, and how long an upload may stall. 30 seconds by default.
    pub fn body_timeout(mut self, timeout: Duration) -> Self {
        self.settings.body_timeout = timeout;
        self
    }

    /// How long a resolver may go on after its client has hung up. Then it is stopped, and that is
    /// captured as an internal error. 5 minutes by default.
    pub fn abandoned_timeout(mut self, timeout: Duration) -> Self {
        self.settings.abandoned_timeout = timeout;
        self
    }

    /// How many calls of one route may go on without their callers. Beyond that, new calls of the
    /// route get `SERVICE_UNAVAILABLE`. 256 by default.
    pub fn abandoned_limit(mut self, calls: usize) -> Self {
        self.settings.abandoned_limit = calls.max(1);
        self
    }

    /// How long [`run_until`](Self::run_until) lets streams go on after its signal. 10 seconds by
    /// default.
    pub fn shutdown_grace(mut self, grace: Duration) -> Self {
        self.settings.shutdown_grace = grace;
        self
    }

    /// Where large uploads wait, and downloads of unknown length that go out in HTTP/1.0. By default,
    /// the system's folder for temporary files.
    pub fn upload_dir(mut self, folder: impl Into<PathBuf>) -> Self {
        self.settings.upload_dir = Some(folder.into());
        self
    }

    /// Lets the pages of another origin, such as `https://app.example.com`, call with a cookie and
    /// post forms. To read the replies they need a CORS layer as well.
    pub fn trust_origin(mut self, origin: impl AsRef<str>) -> Self {
        let origin = origin.as_ref();
        match self.settings.trusted_origins.with(origin) {
            Some(trusted) => self.settings.trusted_origins = trusted,
            None => self.mistakes.push(format!(
                "`Options::trust_origin` was given {origin:?}: give it an origin such as \"https://example.com\""
            )),
        }
        self
    }

    /// Whether to serve `callspec.json`, `openapi.json` and the explorer. On by default.
    pub fn docs(self, docs: bool) -> Self {
        Self { docs, ..self }
    }

    /// Which routes the documents and the MCP endpoint show. Public ones by default.
    pub fn visibility(self, visibility: Visibility) -> Self {
        Self { visibility, ..self }
    }

    /// The place and the look of the explorer, which is at `{base}/docs` by default.
    #[cfg(feature = "explorer")]
    pub fn explorer(self, explorer: crate::explorer::Explorer) -> Self {
        Self { explorer, ..self }
    }

    /// The settings of the MCP endpoint, which is there if any route is marked `mcp`.
    #[cfg(feature = "mcp")]
    pub fn mcp(self, mcp: crate::mcp::Mcp) -> Self {
        Self { mcp, ..self }
    }
}

impl Options {
    /// Gives plain axum routes and middleware the request log, panic capture and hooks of these
    /// options. It can wrap a whole app: nothing is logged twice, and the middleware between it
    /// and a route runs to its end with that route after a hang-up.
    ///
    /// ```
    /// use axum::{Router, routing::post};
    /// use callspec::{Failure, Internalize, Options};
    ///
    /// async fn upload(body: String) -> Result<(), Failure> {
    ///     Ok(std::fs::write("upload.txt", body).internal()?)
    /// }
    ///
    /// let app: Router = Router::new().route("/upload", post(upload)).layer(Options::default().layer());
    /// ```
    pub fn layer(&self) -> EdgeLayer {
        EdgeLayer::new(self.settings.clone())
    }

    /// Runs a server until `signal`, and then stops it without losing work.
    ///
    /// The server takes no new connections. After the [grace period](Self::shutdown_grace), the streams
    /// of each mount that was given a copy of these options end with `SERVICE_UNAVAILABLE`. This
    /// returns when their calls have ended, including those whose callers have gone, and does not wait
    /// for a client that has stopped reading.
    ///
    /// ```no_run
    /// # async fn serve(listener: tokio::net::TcpListener, spec: callspec::Spec) -> anyhow::Result<()> {
    /// # let signal = async {};
    /// let options = callspec::Options::default();
    /// let app = spec.mount("/v1", (), options.clone())?;
    /// options.run_until(signal, |stop| axum::serve(listener, app).with_graceful_shutdown(stop)).await?;
    /// # Ok(()) }
    /// ```
    pub async fn run_until<F: IntoFuture<Output = io::Result<()>>>(
        &self,
        signal: impl Future<Output = ()>,
        serve: impl FnOnce(Stopping) -> F,
    ) -> io::Result<()> {
        self.settings.run_until(signal, serve).await
    }
}

impl fmt::Debug for Options {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Options")
            .field("settings", &self.settings)
            .field("docs", &self.docs)
            .field("visibility", &self.visibility)
            .finish_non_exhaustive()
    }
}
