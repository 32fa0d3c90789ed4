//! Whether the caller of a call is still there, and how long the call may go on.

use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};

use tokio::time::{Instant, Sleep, sleep_until};

use super::kinds::Channel;
use super::lifecycle::{Abandoned, Attended, Stopping};
use super::stop::builtin;
use super::{Endpoint, Link};
use crate::code;
use crate::failure::{Envelope, Internal, err};
use crate::route::RouteDef;

/// Why a caller no longer waits for the end of a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Departure {
    HungUp,
    TimedOut,
    /// The server ended a stream, in order to stop.
    SentAway,
}

impl Departure {
    /// What the caller is told.
    pub(super) fn envelope(self) -> Envelope {
        builtin(&err::service_unavailable().message(self.reason()))
    }

    fn reason(self) -> &'static str {
        match self {
            Self::HungUp => "the client hung up",
            Self::TimedOut => "the call timed out",
            Self::SentAway => "the server is stopping",
        }
    }
}

/// Whether this is how a call ends that stops short for a caller who has gone.
pub(super) fn gives_up(envelope: &Envelope, def: &RouteDef) -> bool {
    let can_stop_short = def.cancellable || def.events.is_some() || def.output.is_download;
    can_stop_short && envelope.code == Some(code::SERVICE_UNAVAILABLE)
}

pub(super) struct Attendance {
    departure: Option<Departure>,
    /// The route's timeout, and after a departure the limit on abandoned work.
    deadline: Option<Instant>,
    /// Set while a layer keeps the call going in place, and counts it once it is abandoned.
    link: Option<Arc<Link>>,
    /// Most calls need none of this, as they never wait.
    waiting: Option<Box<Waiting>>,
}

struct Waiting {
    alarm: Option<Pin<Box<Sleep>>>,
    end_of_streams: Option<Stopping>,
    attended: Option<Attended>,
    abandoned: Option<Abandoned>,
}

impl Attendance {
    #[inline]
    pub(super) fn new(endpoint: &Arc<Endpoint>, link: Option<&Arc<Link>>) -> Self {
        let link = link.filter(|_| !endpoint.drops_abandoned()).cloned();
        if let Some(link) = &link {
            link.protect(endpoint);
        }
        let deadline = endpoint.def.timeout.and_then(|time| Instant::now().checked_add(time));
        Self { departure: None, deadline, link, waiting: None }
    }

    pub(super) fn departure(&self) -> Option<Departure> {
        self.departure
    }

    pub(super) fn link(&self) -> Option<&Link> {
        self.link.as_deref()
    }

    pub(super) fn has_waited(&self) -> bool {
        self.waiting.is_some()
    }

    /// Whether the caller has just been found to be gone, where no drop of the call says so.
    #[inline]
    pub(super) fn notice_hang_up(&self, channel: Option<&Channel>, cx: &mut Context<'_>) -> bool {
        self.departure.is_none()
            && (self.link().is_some_and(Link::has_moved)
                || channel.is_some_and(|channel| channel.poll_reader_gone(cx).is_ready()))
    }

    pub(super) fn depart(&mut self, departure: Departure, endpoint: &Endpoint) {
        self.departure = Some(departure);
        self.deadline = Instant::now().checked_add(endpoint.settings.abandoned_timeout);
        if let Some(waiting) = &mut self.waiting {
            (waiting.alarm, waiting.end_of_streams) = (None, None);
        }
    }

    /// The call is moving to a task of its own.
    pub(super) fn leave_layer(&mut self, endpoint: &Arc<Endpoint>) {
        self.link = None;
        self.count(endpoint);
    }

    /// For a call that has to wait. It is ready with a reason to send the caller away, or with the
    /// error of abandoned work that has gone on for too long.
    pub(super) fn poll_limits(
        &mut self,
        endpoint: &Arc<Endpoint>,
        cx: &mut Context<'_>,
    ) -> Poll<Result<Departure, Internal>> {
        let (deadline, departure) = (self.deadline, self.departure);
        let waiting = self.count(endpoint);
        if waiting.end_of_streams.as_mut().is_some_and(|end| Pin::new(end).poll(cx).is_ready()) {
            return Poll::Ready(Ok(Departure::SentAway));
        }
        let Some(deadline) = deadline else { return Poll::Pending };
        let alarm = waiting.alarm.get_or_insert_with(|| Box::pin(sleep_until(deadline)));
        ready!(alarm.as_mut().poll(cx));
        let Some(departure) = departure else { return Poll::Ready(Ok(Departure::TimedOut)) };
        let (reason, limit) = (departure.reason(), endpoint.settings.abandoned_timeout);
        let cause = format!("{reason}, and {limit:?} later the resolver was stopped unfinished");
        Poll::Ready(Err(Internal::unplaced(cause)))
    }

    /// Keeps the counts of the server and the route true of this call.
    fn count(&mut self, endpoint: &Arc<Endpoint>) -> &mut Waiting {
        let lifecycle = &endpoint.settings.lifecycle;
        let waiting = self.waiting.get_or_insert_with(|| {
            Box::new(Waiting {
                alarm: None,
                end_of_streams: endpoint.def.events.map(|_| lifecycle.end_of_streams()),
                attended: Some(Attended::new(lifecycle)),
                abandoned: None,
            })
        });
        if self.departure.is_some() {
            if self.link.is_none() {
                waiting.abandoned.get_or_insert_with(|| Abandoned::new(endpoint));
            }
            (waiting.attended, waiting.end_of_streams) = (None, None);
        }
        waiting
    }
}
