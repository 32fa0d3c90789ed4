//! The reply of a route that sends events.

use std::fmt;
use std::marker::PhantomData;
use std::pin::Pin;
use std::task::{Context, Poll, ready};

use bytes::Bytes;
use futures_util::{Stream, StreamExt};
use http::HeaderMap;
use http::header::CONTENT_TYPE;

use super::calls::Opened;
use super::platform::Chunks;
use super::read::Reader;
use super::response::{Part, Reason};
use super::sse::{Block, Parser, TooLarge};
use super::{CallError, Head, NetworkError, Readable};
use crate::failure::FailureEnum;

pub(super) const LAST_EVENT_ID: &str = "last-event-id";

/// The events of a call, and then its result. Dropping it aborts the call.
///
/// Its last item is always [`Step::Done`] or an error, so a stream that was cut never looks whole.
/// It is a [`Stream`] too.
#[must_use = "dropping it aborts the call"]
pub struct EventStream<Event, Output, Failure> {
    head: Head,
    /// `None` once the call has ended, which frees its connection.
    chunks: Option<Chunks>,
    unread: Bytes,
    parser: Parser,
    last_event_id: String,
    reader: Reader<Failure>,
    types: PhantomData<fn() -> (Event, Output)>,
}

/// What an [`EventStream`] gives while all goes well.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step<Event, Output> {
    /// One event.
    Event(Event),
    /// The route's output. Nothing follows it.
    Done(Output),
}

type Item<E, O, F> = Result<Step<E, O>, CallError<F>>;

impl<E: Readable, O: Readable, F: FailureEnum> EventStream<E, O, F> {
    pub(super) fn new(
        Opened { head, chunks, reader, .. }: Opened<F>,
        resumed_from: String,
    ) -> Self {
        Self {
            head,
            chunks: Some(chunks),
            unread: Bytes::new(),
            parser: Parser::default(),
            last_event_id: resumed_from,
            reader,
            types: PhantomData,
        }
    }

    /// The next step, or `None` after the last. If its future is dropped, no event is lost.
    pub async fn next(&mut self) -> Option<Result<Step<E, O>, CallError<F>>> {
        StreamExt::next(self).await
    }

    /// Hands each event that is left to `on_event`, and gives the result of the call.
    pub async fn finish(&mut self, mut on_event: impl FnMut(E)) -> Result<O, CallError<F>> {
        while let Some(step) = self.next().await {
            match step? {
                Step::Event(event) => on_event(event),
                Step::Done(output) => return Ok(output),
            }
        }
        Err(NetworkError::new("the stream had already been read to its end").into())
    }

    /// The status and headers with which the stream began.
    pub fn head(&self) -> &Head {
        &self.head
    }

    /// Where to [resume](super::Client::with_last_event_id) from: the last id among the events so
    /// far, or else the one from which this call resumed.
    pub fn last_event_id(&self) -> Option<&str> {
        Some(self.last_event_id.as_str()).filter(|id| !id.is_empty())
    }

    fn poll_step(&mut self, context: &mut Context<'_>) -> Poll<Option<Item<E, O, F>>> {
        let limit = self.reader.limit;
        while let Some(chunks) = &mut self.chunks {
            let item = match self.parser.next(&mut self.unread, limit) {
                Ok(Some(block)) => self.read(block).transpose(),
                Ok(None) => match ready!(chunks.poll_next_unpin(context)) {
                    Some(Ok(chunk)) => {
                        self.unread = chunk;
                        None
                    }
                    Some(Err(error)) => Some(Err(error.into())),
                    None => Some(Err(NetworkError::new("the stream ended with no result").into())),
                },
                Err(TooLarge) => {
                    let reason = Reason::TooLarge { what: "an event", limit };
                    Some(Err(self.head.clone().unknown(Bytes::new(), reason)))
                }
            };
            if item.is_some() {
                return Poll::Ready(item);
            }
        }
        Poll::Ready(None)
    }

    /// `None` for a keep-alive, and for an event whose name is newer than this client.
    fn read(&mut self, block: Block) -> Result<Option<Step<E, O>>, CallError<F>> {
        let step = match (&block.name[..], block.data) {
            (b"" | b"message", Some(data)) => Some(Step::Event(self.value(Part::Event, data)?)),
            (b"done", Some(data)) => Some(Step::Done(self.value(Part::Output, data)?)),
            (b"failure", Some(data)) => {
                return Err(self.reader.last_event(self.head.clone(), data.into()));
            }
            _ => None,
        };
        // Only now, so that resuming never skips an event that the caller did not get.
        if let Some(id) = block.id {
            self.last_event_id = id;
        }
        Ok(step)
    }

    fn value<T: Readable>(&self, part: Part, data: Vec<u8>) -> Result<T, CallError<F>> {
        let value = self.reader.value(part, &data);
        value.map_err(|reason| self.head.clone().unknown(data.into(), reason))
    }
}

impl<E: Readable, O: Readable, F: FailureEnum> Stream for EventStream<E, O, F> {
    type Item = Result<Step<E, O>, CallError<F>>;

    fn poll_next(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Option<Self::Item>> {
        let item = ready!(self.poll_step(context));
        if !matches!(item, Some(Ok(Step::Event(_)))) {
            self.chunks = None;
        }
        Poll::Ready(item)
    }
}

impl<E, O, F> fmt::Debug for EventStream<E, O, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("EventStream")
            .field("has_ended", &self.chunks.is_none())
            .field("last_event_id", &self.last_event_id)
            .finish_non_exhaustive()
    }
}

pub(super) fn is_stream(response: &HeaderMap) -> bool {
    let kind = response.get(CONTENT_TYPE).and_then(|kind| kind.to_str().ok()?.split(';').next());
    kind.is_some_and(|kind| kind.trim().eq_ignore_ascii_case("text/event-stream"))
}

pub(super) fn resumed_from(request: &HeaderMap) -> String {
    let id = request.get(LAST_EVENT_ID);
    id.map(|id| String::from_utf8_lossy(id.as_bytes()).into()).unwrap_or_default()
}
