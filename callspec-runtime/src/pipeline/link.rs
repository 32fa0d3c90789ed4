//! What the edge layer and a route inside it tell each other, through the request.
//!
//! Between them lies the host's middleware, with its task-locals, permits and spans. If a route moved
//! to a task of its own at a hang-up, it would leave all that behind. So under a layer it stays in
//! place, and the layer moves the whole stack.

use std::sync::{Arc, Mutex};
use std::task::{Context, Poll, Waker};

use axum::response::Response;
use http::HeaderValue;
use tokio::runtime::Handle;
use tracing::Span;

use super::lifecycle::Abandoned;
use super::{Endpoint, lock};

pub(crate) struct Link {
    /// The layer's span, which the route goes on with.
    pub(super) span: Span,
    /// The header by which that span got its parent.
    pub(super) traceparent: Option<HeaderValue>,
    /// That of a layer further out, which has more middleware to keep.
    outer: Option<Arc<Self>>,
    /// The calls of a batch share one response, so each needs its own span and none can respond early.
    pub(super) is_for_batch: bool,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    is_taken_over: bool,
    /// The route whose work must not be cut.
    protected: Option<Arc<Endpoint>>,
    /// The response of a route that has timed out.
    early: Option<Response>,
    layer: Option<Waker>,
    has_moved: bool,
}

impl Link {
    pub(super) fn new(
        span: Span,
        traceparent: Option<HeaderValue>,
        outer: Option<Arc<Self>>,
    ) -> Arc<Self> {
        outer.iter().for_each(|outer| outer.take_over());
        Arc::new(Self { span, traceparent, outer, is_for_batch: false, state: Mutex::default() })
    }

    /// Readies a request for the several calls that will be made with copies of it.
    #[cfg(feature = "mcp")]
    pub(crate) fn share_in_batch(request: &mut http::request::Parts) {
        let Some(outer) = request.extensions.remove::<Arc<Self>>() else { return };
        outer.take_over();
        let (span, outer, state) = (Span::none(), Some(outer), Mutex::default());
        request.extensions.insert(Arc::new(Self {
            span,
            traceparent: None,
            outer,
            is_for_batch: true,
            state,
        }));
    }

    /// Something further in logs this request, so the layer does not.
    pub(super) fn take_over(&self) {
        lock(&self.state).is_taken_over = true;
    }

    pub(super) fn is_taken_over(&self) -> bool {
        lock(&self.state).is_taken_over
    }

    pub(super) fn protect(&self, endpoint: &Arc<Endpoint>) {
        lock(&self.state).protected = Some(Arc::clone(endpoint));
        self.outer.iter().for_each(|outer| outer.protect(endpoint));
    }

    /// Whether the stack now runs on a task of its own, and has no caller.
    pub(super) fn has_moved(&self) -> bool {
        lock(&self.state).has_moved || self.outer.as_ref().is_some_and(|outer| outer.has_moved())
    }

    /// Sends a response past the middleware, which is still waiting for the route.
    pub(super) fn respond_early(&self, response: Response) {
        if let Some(outer) = &self.outer {
            return outer.respond_early(response);
        }
        let mut state = lock(&self.state);
        state.early = Some(response);
        state.layer.take().into_iter().for_each(Waker::wake);
    }

    pub(crate) fn poll_early(&self, cx: &mut Context<'_>) -> Poll<Response> {
        let mut state = lock(&self.state);
        state.layer = Some(cx.waker().clone());
        state.early.take().map_or(Poll::Pending, Poll::Ready)
    }

    /// Runs the rest of the stack without its caller, if a route in it has begun. Otherwise drops it.
    pub(crate) fn finish_alone(&self, stack: impl Future<Output = ()> + Send + 'static) {
        let mut state = lock(&self.state);
        let (Some(endpoint), Ok(runtime)) = (state.protected.take(), Handle::try_current()) else {
            return drop(state);
        };
        state.has_moved = true;
        drop(state);
        let counted = Abandoned::new(&endpoint);
        // The route stops itself after this time. The middleware gets as long again for its own end.
        let limit = endpoint.settings.abandoned_timeout.saturating_mul(2);
        runtime.spawn(async move {
            _ = tokio::time::timeout(limit, stack).await;
            drop(counted);
        });
    }
}
