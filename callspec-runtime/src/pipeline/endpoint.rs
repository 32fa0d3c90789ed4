//! A mounted route, with its state's type erased, for surfaces to call.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::admit::{Admitting, Applicant, Site};
use super::around::Wrapper;
use super::{Defined, Intake, Settings};
use crate::route::RouteDef;

pub(crate) struct Endpoint {
    pub(crate) def: &'static RouteDef,
    pub(crate) settings: Arc<Settings>,
    /// The outermost comes first.
    pub(super) wrappers: Vec<Box<dyn Wrapper>>,
    /// How many of its calls go on without their callers.
    pub(super) abandoned: AtomicUsize,
    #[cfg(feature = "mcp")]
    pub(crate) authenticator: super::Authenticator,
    admit: Box<dyn Fn(Applicant) -> Admitting + Send + Sync>,
}

impl Endpoint {
    pub(crate) fn new<S: Send + Sync + 'static>(
        route: Defined<S>,
        intake: Intake,
        state: &Arc<S>,
    ) -> Self {
        let Defined { def, admit, wrappers, .. } = route;
        let settings = Arc::clone(&intake.settings);
        let site = Arc::new(Site { state: Arc::clone(state), intake });
        Self {
            def,
            settings,
            wrappers: wrappers.into_iter().map(|bind| bind(Arc::clone(state))).collect(),
            abandoned: AtomicUsize::new(0),
            #[cfg(feature = "mcp")]
            authenticator: (route.authenticator)(Arc::clone(&site)),
            admit: Box::new(move |applicant| admit(applicant, Arc::clone(&site))),
        }
    }

    #[inline]
    pub(super) fn admit(&self, applicant: Applicant) -> Admitting {
        (self.admit)(applicant)
    }

    /// Whether so much work is left over from callers who have gone that it takes no more.
    pub(super) fn is_overrun(&self) -> bool {
        self.abandoned.load(Ordering::Relaxed) >= self.settings.abandoned_limit
    }

    /// Whether a call is dropped when its caller goes. Wrappers always run to their end, so under
    /// them only the resolver of a `cancellable` route is stopped.
    pub(super) fn drops_abandoned(&self) -> bool {
        self.def.cancellable && self.wrappers.is_empty()
    }
}
