//! A call in progress, which outlives its client.

use std::future::poll_fn;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};

use axum::body::Body;
use axum::http::request::Parts;
use tokio::runtime::Handle;

use super::abandoned::InFlight;
use super::{Endpoint, Observation, Pending, Surface, poll_catching};
use crate::failure::{Envelope, Internal};
use crate::pipeline::Stop;

/// The future of a call. It is polled in place, and moves to a task of its own only if it is
/// dropped halfway, which is what hyper does when the client hangs up.
pub(crate) struct Running(Option<Work>);

struct Work {
    future: Pending,
    endpoint: Arc<Endpoint>,
    observation: Observation,
    /// Taken when the call first has to wait, before which it cannot be abandoned.
    in_flight: Option<InFlight>,
}

impl Running {
    pub(crate) fn start(
        endpoint: Arc<Endpoint>,
        surface: Surface,
        request: Parts,
        body: Body,
    ) -> Self {
        let observation =
            Observation::of_route(&endpoint.options, surface, &request, Some(endpoint.def.name));
        Self(Some(Work {
            future: endpoint.start(request, body),
            endpoint,
            observation,
            in_flight: None,
        }))
    }
}

impl Future for Running {
    type Output = Envelope;

    fn poll(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Envelope> {
        let work = self.0.as_mut().expect("polled after completion");
        let result = ready!(work.poll(cx));
        let reply = work.finish(result);
        self.0 = None;
        Poll::Ready(reply)
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let Some(mut work) = self.0.take() else { return };
        work.observation.abandon();
        match Handle::try_current() {
            Ok(runtime) if work.in_flight.is_some() && !work.endpoint.def.cancellable => {
                runtime.spawn(work.finish_alone());
            }
            _ => work.observation.cancelled(&work.endpoint.options),
        }
    }
}

impl Work {
    fn poll(&mut self, cx: &mut Context<'_>) -> Poll<Result<Vec<u8>, Stop>> {
        let _span = self.observation.enter();
        let polled = poll_catching(self.future.as_mut(), cx);
        if polled.is_pending() {
            self.in_flight.get_or_insert_with(InFlight::new);
        }
        polled.map(|caught| caught.unwrap_or_else(|panic| Err(Stop::Failed(panic))))
    }

    fn finish(&self, result: Result<Vec<u8>, Stop>) -> Envelope {
        let Endpoint { def, options, .. } = &*self.endpoint;
        let reply = match result {
            Ok(output) => Envelope::success(output),
            Err(Stop::Refused(reply)) => reply,
            Err(Stop::Failed(error)) => self.observation.settle(options, &error, def.errors),
        };
        self.observation.answered(options, reply.status, reply.code);
        reply
    }

    async fn finish_alone(mut self) {
        let limit = self.endpoint.options.abandoned_timeout;
        let result =
            tokio::time::timeout(limit, poll_fn(|cx| self.poll(cx))).await.unwrap_or_else(|_| {
                let cause = format!(
                    "the client hung up, and {limit:?} later the resolver was stopped unfinished"
                );
                Err(Stop::Failed(Internal::unplaced(cause)))
            });
        self.finish(result);
    }
}
