//! The buffer between a resolver that sends events and the body that a caller reads.
//!
//! The body takes all that is there, so events that are ready together share one write, and none waits
//! for another. A sender waits while the buffer is full, so nothing queues without bound.

use std::convert::Infallible;
use std::pin::{Pin, pin};
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll, Waker, ready};
use std::time::Duration;

use axum::body::{Body, HttpBody};
use bytes::Bytes;
use http::header::{CACHE_CONTROL, CONTENT_TYPE};
use http::request::Parts;
use http::{HeaderMap, HeaderValue};
use http_body::Frame;
use tokio::sync::Notify;
use tokio::task::coop;
use tokio::time::{Instant, Sleep, sleep};

use super::Closed;
use crate::failure::{Envelope, Internal};
use crate::pipeline::lock;

/// A sender waits while the buffer has this many bytes.
const FULL: usize = 32 * 1024;

/// Proxies close a connection that stays silent, and clients take silence for a dead server.
const KEEP_ALIVE: Duration = Duration::from_secs(15);

/// How a surface writes a stream as server-sent events.
pub(crate) trait Framing: Send {
    /// Adds an event. `json` has no line break.
    fn event(&mut self, out: &mut Vec<u8>, id: Option<&str>, json: &[u8]);

    /// Adds the output or the failure that ends the stream. Its body has no line break.
    fn end(&mut self, out: &mut Vec<u8>, envelope: &Envelope);
}

pub(in crate::pipeline) struct Channel {
    state: Mutex<State>,
    /// Whether the caller gets the events.
    pub(in crate::pipeline) is_read: bool,
    emptied: Notify,
    closed: Notify,
    last_id: Option<String>,
}

#[derive(Default)]
struct State {
    /// `None` if the events are left out.
    framing: Option<Box<dyn Framing>>,
    buffer: Vec<u8>,
    /// Room for the JSON of one event.
    scratch: Vec<u8>,
    has_begun: bool,
    has_ended: bool,
    is_reader_gone: bool,
    has_faulted: bool,
    /// Until it has been settled.
    fault: Option<Internal>,
    reader: Option<Waker>,
    /// The task of the call, which is told when the reader goes.
    work: Option<Waker>,
}

impl State {
    fn check_open(&self) -> Result<(), Closed> {
        let is_closed = self.has_ended || self.is_reader_gone || self.has_faulted;
        if is_closed { Err(Closed) } else { Ok(()) }
    }

    fn wake_reader(&mut self) {
        self.reader.take().into_iter().for_each(Waker::wake);
    }
}

type WriteJson<'a> = dyn Fn(&mut Vec<u8>) -> serde_json::Result<()> + 'a;

impl Channel {
    pub(in crate::pipeline) fn new(
        framing: Option<Box<dyn Framing>>,
        request: &Parts,
    ) -> Arc<Self> {
        let last_id = request.headers.get("last-event-id").filter(|id| !id.is_empty());
        Arc::new(Self {
            is_read: framing.is_some(),
            emptied: Notify::new(),
            state: Mutex::new(State { framing, ..State::default() }),
            closed: Notify::new(),
            last_id: last_id.map(|id| String::from_utf8_lossy(id.as_bytes()).into()),
        })
    }

    pub(super) fn last_id(&self) -> Option<&str> {
        self.last_id.as_deref()
    }

    /// Waits until an event can be added.
    pub(super) async fn room(&self) -> Result<(), Closed> {
        while self.is_full()? {
            let mut emptied = pin!(self.emptied.notified());
            emptied.as_mut().enable();
            if self.is_full()? {
                emptied.await;
            }
        }
        // Where events are left out the buffer never fills, and a loop of sends must still yield.
        if !self.is_read {
            coop::consume_budget().await;
        }
        Ok(())
    }

    fn is_full(&self) -> Result<bool, Closed> {
        let state = lock(&self.state);
        state.check_open().map(|()| state.buffer.len() >= FULL)
    }

    pub(super) fn push(&self, id: Option<&str>, write: &WriteJson<'_>) -> Result<(), Closed> {
        let mut guard = lock(&self.state);
        let state = &mut *guard;
        state.check_open()?;
        state.scratch.clear();
        if let Err(fault) =
            check_id(id).and_then(|()| write(&mut state.scratch).map_err(Internal::unwritable))
        {
            (state.has_faulted, state.fault) = (true, Some(fault));
            self.close();
            return state.check_open();
        }
        if let Some(framing) = &mut state.framing {
            on_one_line(&mut state.scratch);
            framing.event(&mut state.buffer, id, &state.scratch);
            state.wake_reader();
        }
        // One large event must not stay with a stream that then idles for hours.
        if state.scratch.capacity() > 1024 {
            state.scratch = Vec::new();
        }
        Ok(())
    }

    pub(super) async fn closed(&self) -> Closed {
        let mut closed = pin!(self.closed.notified());
        closed.as_mut().enable();
        if lock(&self.state).check_open().is_ok() {
            closed.await;
        }
        Closed
    }

    fn close(&self) {
        self.emptied.notify_waiters();
        self.closed.notify_waiters();
    }

    /// The error of an event that could not be written.
    pub(in crate::pipeline) fn take_fault(&self) -> Option<Internal> {
        lock(&self.state).fault.take()
    }

    pub(in crate::pipeline) fn is_reader_gone(&self) -> bool {
        lock(&self.state).is_reader_gone
    }

    pub(in crate::pipeline) fn poll_first_event(&self, cx: &mut Context<'_>) -> Poll<()> {
        let mut state = lock(&self.state);
        state.reader = Some(cx.waker().clone());
        if state.buffer.is_empty() { Poll::Pending } else { Poll::Ready(()) }
    }

    pub(in crate::pipeline) fn poll_reader_gone(&self, cx: &mut Context<'_>) -> Poll<()> {
        let mut state = lock(&self.state);
        state.work = Some(cx.waker().clone());
        if state.is_reader_gone { Poll::Ready(()) } else { Poll::Pending }
    }

    /// The body of the stream. Its headers are added to `headers`.
    pub(in crate::pipeline) fn begin(self: &Arc<Self>, headers: &mut HeaderMap) -> Body {
        headers.insert(CONTENT_TYPE, HeaderValue::from_static("text/event-stream"));
        // These two keep proxies from holding events back, to compress or to buffer them.
        headers.append(CACHE_CONTROL, HeaderValue::from_static("no-cache, no-transform"));
        headers.insert("x-accel-buffering", HeaderValue::from_static("no"));
        let mut state = lock(&self.state);
        state.has_begun = true;
        // Some proxies pass the headers on only with the first bytes of the body.
        if state.buffer.is_empty() {
            state.buffer.extend_from_slice(COMMENT);
        }
        Body::new(Reader { channel: Arc::clone(self), keep_alive: None })
    }

    /// Ends the stream with the end of its call. It gives the body of a stream that begins only now,
    /// and none if the call failed before it had anything to say.
    pub(in crate::pipeline) fn end(
        self: &Arc<Self>,
        envelope: &Envelope,
        headers: &mut HeaderMap,
    ) -> Option<Body> {
        let state = lock(&self.state);
        let has_news = envelope.code.is_none() || !state.buffer.is_empty();
        let begins = has_news && state.framing.is_some() && !state.has_begun && !state.has_ended;
        drop(state);
        self.cut_short(envelope);
        begins.then(|| self.begin(headers))
    }

    /// Ends the stream, whether or not its call has ended. Only the first end counts.
    pub(in crate::pipeline) fn cut_short(&self, envelope: &Envelope) {
        let mut guard = lock(&self.state);
        let state = &mut *guard;
        if let (false, Some(framing)) = (state.has_ended, &mut state.framing) {
            let mut envelope = envelope.clone();
            on_one_line(&mut envelope.body);
            framing.end(&mut state.buffer, &envelope);
        }
        state.has_ended = true;
        state.wake_reader();
        self.close();
    }
}

const COMMENT: &[u8] = b":\n\n";

fn check_id(id: Option<&str>) -> Result<(), Internal> {
    let is_plain =
        |id: &str| id.trim_ascii() == id && id.bytes().all(|it| matches!(it, b' '..=b'~'));
    if id.is_none_or(is_plain) {
        return Ok(());
    }
    Err(Internal::unplaced("an event's id must be printable ASCII, with no space at its ends"))
}

/// A `RawValue` may bring line breaks, which in JSON are only white space.
fn on_one_line(json: &mut [u8]) {
    for byte in json {
        *byte = if matches!(*byte, b'\n' | b'\r') { b' ' } else { *byte };
    }
}

struct Reader {
    channel: Arc<Channel>,
    keep_alive: Option<Pin<Box<Sleep>>>,
}

impl HttpBody for Reader {
    type Data = Bytes;
    type Error = Infallible;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, Infallible>>> {
        let mut state = lock(&self.channel.state);
        if !state.buffer.is_empty() {
            self.channel.emptied.notify_waiters();
            return Poll::Ready(Some(Ok(Frame::data(std::mem::take(&mut state.buffer).into()))));
        } else if state.has_ended {
            return Poll::Ready(None);
        }
        state.reader = Some(cx.waker().clone());
        drop(state);
        let keep_alive = self.keep_alive.get_or_insert_with(|| Box::pin(sleep(KEEP_ALIVE)));
        ready!(keep_alive.as_mut().poll(cx));
        keep_alive.as_mut().reset(Instant::now() + KEEP_ALIVE);
        Poll::Ready(Some(Ok(Frame::data(Bytes::from_static(COMMENT)))))
    }
}

impl Drop for Reader {
    fn drop(&mut self) {
        let mut state = lock(&self.channel.state);
        (state.is_reader_gone, state.buffer) = (true, Vec::new());
        state.work.take().into_iter().for_each(Waker::wake);
        self.channel.close();
    }
}
