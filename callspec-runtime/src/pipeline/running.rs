//! A call in progress, as a surface sees it.

use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use axum::body::Body;
use axum::response::Response;
use http::HeaderMap;
use http::request::Parts;
use tokio::time::{Sleep, sleep};

use super::kinds::Framing;
use super::work::{Progress, Work};
use super::{Endpoint, Source, Surface};
use crate::failure::Envelope;

/// A stream that has nothing to say begins after this long, so that its caller knows that it is there.
const SILENCE: Duration = Duration::from_secs(1);

/// A request for one route.
pub(crate) struct Arrival {
    pub(crate) surface: Surface,
    /// Boxed, as it is large and moves from step to step.
    pub(crate) request: Box<Parts>,
    pub(crate) source: Source,
    /// How the events of a stream are written. Without one, they are left out.
    pub(crate) framing: Option<Box<dyn Framing>>,
}

/// What a surface is to send.
pub(crate) struct Answer {
    /// They go on top of the surface's own.
    pub(crate) headers: HeaderMap,
    pub(crate) content: Content,
}

pub(crate) enum Content {
    /// The output or the failure, as JSON.
    Whole(Envelope),
    /// Events or a file, whose media type is among the headers.
    Stream(Body),
}

impl From<Envelope> for Answer {
    fn from(envelope: Envelope) -> Self {
        Self { headers: HeaderMap::new(), content: Content::Whole(envelope) }
    }
}

/// A call is polled in place. It moves to a task of its own only if it is answered before its end, or
/// is dropped halfway, which is what hyper does when the client hangs up.
pub(crate) struct Running {
    work: Option<Work>,
    silence: Option<Pin<Box<Sleep>>>,
}

impl Running {
    #[inline]
    pub(crate) fn start(endpoint: Arc<Endpoint>, arrival: Arrival) -> Self {
        Self { work: Some(Work::new(endpoint, arrival)), silence: None }
    }

    /// The same as [`poll`](Self::poll), as a future.
    #[cfg(feature = "mcp")]
    pub(crate) async fn respond(mut self, write: impl Fn(Answer) -> Response) -> Response {
        std::future::poll_fn(move |cx| self.poll(cx, &write)).await
    }

    /// `write` is the surface's way to make a response. Under the edge layer, a call that times out
    /// has two: one for its caller at once, and one for the middleware when the work has ended.
    pub(crate) fn poll(
        &mut self,
        cx: &mut Context<'_>,
        write: impl Fn(Answer) -> Response,
    ) -> Poll<Response> {
        loop {
            let work = self.work.as_mut().expect("polled after completion");
            let answer = match work.poll(cx) {
                Poll::Ready(Progress::Ended(answer)) => {
                    self.work = None;
                    answer
                }
                Poll::Ready(Progress::CutShort(answer)) => {
                    if let Some(link) = work.protecting_link() {
                        link.respond_early(write(answer));
                        continue;
                    }
                    self.move_to_task();
                    answer
                }
                Poll::Pending => {
                    let answer = ready!(self.poll_beginning(cx));
                    self.move_to_task();
                    answer
                }
            };
            return Poll::Ready(write(answer));
        }
    }

    /// Ready when a stream has its first event, or its resolver has been silent for a while.
    fn poll_beginning(&mut self, cx: &mut Context<'_>) -> Poll<Answer> {
        let Some(work) = &mut self.work else { return Poll::Pending };
        let Some(channel) = work.channel_to_begin() else { return Poll::Pending };
        if channel.poll_first_event(cx).is_pending() {
            ready!(self.silence.get_or_insert_with(|| Box::pin(sleep(SILENCE))).as_mut().poll(cx));
        }
        Poll::Ready(work.begin_stream())
    }

    fn move_to_task(&mut self) {
        self.work.take().into_iter().for_each(Work::go_on_alone);
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        if let Some(work) = &mut self.work {
            work.hang_up();
            self.move_to_task();
        }
    }
}
