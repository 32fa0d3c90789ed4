//! The hooks and limits of the pipeline. [`Options`](crate::Options) sets them.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::lifecycle::Lifecycle;
use super::{CallInfo, CallReport, ErrorCapture};
use crate::failure::{AnyFailure, Internal};
use crate::route::TrustedOrigins;

type HandleUnhandled = dyn Fn(&Internal, &CallInfo) -> Option<AnyFailure> + Send + Sync;
type LogUnhandled = dyn Fn(&Internal, &CallInfo, &str) + Send + Sync;
type OnCall = dyn Fn(&CallReport<'_>) + Send + Sync;

#[derive(Clone)]
pub(crate) struct Settings {
    pub(crate) logging: bool,
    pub(crate) capture: Option<Arc<dyn ErrorCapture>>,
    pub(crate) handle_unhandled: Option<Arc<HandleUnhandled>>,
    pub(crate) log_unhandled: Option<Arc<LogUnhandled>>,
    pub(crate) on_call: Option<Arc<OnCall>>,
    pub(crate) body_limit: usize,
    pub(crate) body_timeout: Duration,
    pub(crate) abandoned_timeout: Duration,
    pub(crate) abandoned_limit: usize,
    pub(crate) shutdown_grace: Duration,
    /// `None` is the system's folder for temporary files.
    pub(crate) upload_dir: Option<PathBuf>,
    pub(crate) trusted_origins: TrustedOrigins,
    /// Shared by all copies, so that one call can stop every mount that was given one.
    pub(crate) lifecycle: Arc<Lifecycle>,
}

impl Default for Settings {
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
            abandoned_limit: 256,
            shutdown_grace: Duration::from_secs(10),
            upload_dir: None,
            trusted_origins: TrustedOrigins::default(),
            lifecycle: Lifecycle::new(),
        }
    }
}

impl fmt::Debug for Settings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (f.debug_struct("Settings").field("logging", &self.logging))
            .field("body_limit", &self.body_limit)
            .field("body_timeout", &self.body_timeout)
            .field("abandoned_timeout", &self.abandoned_timeout)
            .field("abandoned_limit", &self.abandoned_limit)
            .field("trusted_origins", &self.trusted_origins)
            .finish_non_exhaustive()
    }
}

impl Settings {
    /// Whether any hook is told of internal errors.
    pub(super) fn has_error_hooks(&self) -> bool {
        self.capture.is_some() || self.handle_unhandled.is_some() || self.log_unhandled.is_some()
    }
}
