//! The events of a route that streams.

use std::error::Error;
use std::fmt;
use std::pin::pin;
use std::sync::{Arc, Mutex};

use futures_util::future::{Either, select};
use futures_util::{Stream, StreamExt};
use serde::Serialize;

use super::Channel;
use crate::failure::{DeclaredOn, FailureEnum, err};
use crate::json;
use crate::pipeline::lock;

/// Sends events to the caller while the resolver runs. A route that takes it is a stream, which the
/// resolver's output or failure ends.
///
/// ```
/// use callspec::{Events, route};
///
/// #[route(auth = none)]
/// async fn count_down(input: u8, events: Events<u8>) -> Result<String, _> {
///     for left in (1..=input).rev() {
///         events.send(left).await?;
///     }
///     Ok("lift-off".into())
/// }
///
/// // In a test:
/// # #[tokio::main] async fn main() {
/// let (events, collected) = Events::collect();
/// assert_eq!(count_down(3, events).await.unwrap(), "lift-off");
/// assert_eq!(collected.take(), [3, 2, 1]);
/// # }
/// ```
pub struct Events<T>(Sink<T>);

enum Sink<T> {
    Caller(Arc<Channel>),
    Test(Collected<T>, Option<Arc<str>>),
}

impl<T> Events<T> {
    pub(in crate::pipeline) fn to(channel: Arc<Channel>) -> Self {
        Self(Sink::Caller(channel))
    }

    /// For a test that calls a resolver directly: events that are kept, and where they are kept.
    pub fn collect() -> (Self, Collected<T>) {
        Self::kept(None)
    }

    /// The same, for a caller who resumes after the event with this id.
    pub fn collect_after(last_id: &str) -> (Self, Collected<T>) {
        Self::kept(Some(last_id.into()))
    }

    fn kept(last_id: Option<Arc<str>>) -> (Self, Collected<T>) {
        let kept = Arc::default();
        (Self(Sink::Test(Collected(Arc::clone(&kept)), last_id)), Collected(kept))
    }

    /// The id of the last event that a caller who resumes has seen: its `Last-Event-ID` header.
    pub fn last_id(&self) -> Option<&str> {
        match &self.0 {
            Sink::Caller(channel) => channel.last_id(),
            Sink::Test(_, last_id) => last_id.as_deref(),
        }
    }

    /// Waits until no more events can be sent, and gives the error that a send would.
    pub async fn closed(&self) -> Closed {
        match &self.0 {
            Sink::Caller(channel) => channel.closed().await,
            Sink::Test(..) => std::future::pending().await,
        }
    }
}

impl<T: Serialize> Events<T> {
    /// Sends an event, and waits if the caller is slow to read.
    ///
    /// It fails once the caller has gone or the server is stopping. `?` on that needs no declaration.
    pub async fn send(&self, event: T) -> Result<(), Closed> {
        self.deliver(None, event).await
    }

    /// Sends an event with an id, from which a caller can resume. The id travels in a header then,
    /// so it must be printable ASCII, with no space at its ends. Any other is an internal error.
    pub async fn send_with_id(&self, id: impl ToString, event: T) -> Result<(), Closed> {
        self.deliver(Some(id.to_string()), event).await
    }

    /// Sends each item of a stream. It fails as soon as the caller goes, even between two items.
    pub async fn forward(&self, items: impl Stream<Item = T>) -> Result<(), Closed> {
        let all = async {
            let mut items = pin!(items);
            while let Some(item) = items.next().await {
                self.send(item).await?;
            }
            Ok(())
        };
        match select(pin!(all), pin!(self.closed())).await {
            Either::Left((sent, _)) => sent,
            Either::Right((closed, _)) => Err(closed),
        }
    }

    async fn deliver(&self, id: Option<String>, event: T) -> Result<(), Closed> {
        match &self.0 {
            Sink::Caller(channel) => {
                channel.room().await?;
                channel.push(id.as_deref(), &|text| json::append(text, &event))
            }
            Sink::Test(collected, _) => {
                lock(&collected.0).push(event);
                Ok(())
            }
        }
    }
}

impl<T> Clone for Events<T> {
    fn clone(&self) -> Self {
        Self(match &self.0 {
            Sink::Caller(channel) => Sink::Caller(Arc::clone(channel)),
            Sink::Test(kept, id) => Sink::Test(Collected(Arc::clone(&kept.0)), id.clone()),
        })
    }
}

impl<T> fmt::Debug for Events<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Events").finish_non_exhaustive()
    }
}

/// The events that a resolver has sent in a test. See [`Events::collect`].
#[derive(Debug)]
pub struct Collected<T>(Arc<Mutex<Vec<T>>>);

impl<T> Collected<T> {
    /// Takes the events so far.
    pub fn take(&self) -> Vec<T> {
        std::mem::take(&mut lock(&self.0))
    }
}

/// No more [`Events`] can be sent: the caller has gone, or the server is stopping.
///
/// `?` on it needs no declaration, and it is no fault to capture. A stream also closes at an event that
/// JSON cannot hold, such as NaN, and then the call is an internal error whatever its resolver returns.
#[derive(Debug)]
#[non_exhaustive]
pub struct Closed;

impl Closed {
    pub(in crate::pipeline) fn to_builtin(&self) -> err::ServiceUnavailable {
        err::service_unavailable().message(self.to_string())
    }
}

#[diagnostic::do_not_recommend]
impl<F: FailureEnum> DeclaredOn<F> for Closed {
    fn declare(self) -> F {
        self.to_builtin().declare()
    }
}

impl fmt::Display for Closed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the stream is closed")
    }
}

impl Error for Closed {}
