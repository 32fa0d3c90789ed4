//! Receiving a body, within a size and a time.

use std::error::Error;
use std::future::poll_fn;
use std::iter;
use std::pin::Pin;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use axum::body::{Body, HttpBody};
use bytes::Bytes;
use http::header::{CONTENT_ENCODING, CONTENT_LENGTH, CONTENT_TYPE};
use http::{HeaderMap, HeaderValue, StatusCode};
use http_body_util::LengthLimitError;
use tokio::time::{Sleep, sleep};

use super::Stop;
use crate::text;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    pub(crate) bytes: usize,
    pub(crate) time: Duration,
}

/// The whole of a JSON body.
pub(crate) async fn receive(
    headers: &HeaderMap,
    body: &mut Body,
    limits: Limits,
) -> Result<Bytes, Stop> {
    if !is_json(headers) {
        return Err(wrong_type("application/json"));
    }
    Chunks::new(headers, body, limits)?.join().await
}

/// A browser posts forms across sites without asking, but only with other media types than these.
#[inline]
pub(super) fn is_json(headers: &HeaderMap) -> bool {
    let Some(header) = headers.get(CONTENT_TYPE) else { return false };
    header == "application/json" || {
        let essence = header.as_bytes().split(|byte| *byte == b';').next().unwrap_or_default();
        let essence = essence.trim_ascii().to_ascii_lowercase();
        essence
            .strip_prefix(b"application/")
            .is_some_and(|subtype| subtype == b"json" || subtype.ends_with(b"+json"))
    }
}

/// This is how clients that are generated from OpenAPI call a route with no input.
pub(super) fn is_declared_empty(headers: &HeaderMap) -> bool {
    !headers.contains_key(CONTENT_TYPE) && headers.get(CONTENT_LENGTH).is_some_and(|it| it == "0")
}

/// A body, as it comes in.
pub(super) struct Chunks<'a> {
    body: &'a mut Body,
    limits: Limits,
    received: usize,
    /// Most bodies come with their headers, and never need a timer.
    deadline: Option<Pin<Box<Sleep>>>,
}

impl<'a> Chunks<'a> {
    /// Refuses at once what the headers show to be too large, or compressed.
    #[inline]
    pub(super) fn new(
        headers: &HeaderMap,
        body: &'a mut Body,
        limits: Limits,
    ) -> Result<Self, Stop> {
        // A layer that decompresses takes this header off.
        if let Some(encoding) = headers.get(CONTENT_ENCODING)
            && !encoding.as_bytes().eq_ignore_ascii_case(b"identity")
        {
            return Err(encoded(encoding));
        }
        let declared = || headers.get(CONTENT_LENGTH)?.to_str().ok()?.parse().ok();
        let length = body.size_hint().exact().or_else(declared);
        if length.is_some_and(|length| length > limits.bytes as u64) {
            return Err(too_large(limits.bytes));
        }
        Ok(Self { body, limits, received: 0, deadline: None })
    }

    #[inline]
    pub(super) fn poll_next(&mut self, cx: &mut Context<'_>) -> Poll<Result<Option<Bytes>, Stop>> {
        if self.body.is_end_stream() {
            return Poll::Ready(Ok(None));
        }
        let Poll::Ready(frame) = Pin::new(&mut *self.body).poll_frame(cx) else {
            let time = self.limits.time;
            ready!(self.deadline.get_or_insert_with(|| Box::pin(sleep(time))).as_mut().poll(cx));
            let message = format!("must arrive within {time:?}");
            return Poll::Ready(Err(Stop::bad_body(StatusCode::REQUEST_TIMEOUT, message)));
        };
        let Some(frame) = frame.transpose().map_err(|error| broken(&error))? else {
            // A chunked body does not know that it has ended.
            *self.body = Body::empty();
            return Poll::Ready(Ok(None));
        };
        let chunk = frame.into_data().unwrap_or_default();
        if chunk.len() > self.limits.bytes - self.received {
            return Poll::Ready(Err(too_large(self.limits.bytes)));
        }
        self.received += chunk.len();
        Poll::Ready(Ok(Some(chunk)))
    }

    /// Gives the rest of the body the whole time again.
    pub(super) fn restart_clock(&mut self) {
        self.deadline = None;
    }

    #[inline]
    pub(super) fn join(mut self) -> impl Future<Output = Result<Bytes, Stop>> {
        // Most bodies are one chunk, which is never copied.
        let (mut first, mut joined) = (Bytes::new(), Vec::new());
        poll_fn(move |cx| {
            while let Some(chunk) = ready!(self.poll_next(cx))? {
                if chunk.len() < self.received {
                    joined.extend_from_slice(&std::mem::take(&mut first));
                    joined.extend_from_slice(&chunk);
                } else if self.body.is_end_stream() {
                    return Poll::Ready(Ok(chunk));
                } else {
                    first = chunk;
                }
            }
            let (first, joined) = (std::mem::take(&mut first), std::mem::take(&mut joined));
            Poll::Ready(Ok(if joined.is_empty() { first } else { joined.into() }))
        })
    }
}

#[cold]
fn encoded(encoding: &HeaderValue) -> Stop {
    let encoding = text::shorten(String::from_utf8_lossy(encoding.as_bytes()).into(), 32);
    let message = format!("must be sent without Content-Encoding: {encoding}");
    Stop::bad_body(StatusCode::UNSUPPORTED_MEDIA_TYPE, message)
}

#[cold]
fn broken(error: &(dyn Error + 'static)) -> Stop {
    let mut causes = iter::successors(Some(error), |error| (*error).source());
    // That is the limit of a layer, such as tower-http's.
    if causes.any(|cause| cause.is::<LengthLimitError>()) {
        Stop::bad_body(StatusCode::PAYLOAD_TOO_LARGE, "is too large")
    } else {
        Stop::bad_body(StatusCode::BAD_REQUEST, "was not received whole")
    }
}

pub(super) fn wrong_type(wanted: &str) -> Stop {
    let message = format!("must be sent as Content-Type: {wanted}");
    Stop::bad_body(StatusCode::UNSUPPORTED_MEDIA_TYPE, message)
}

pub(super) fn too_large(limit: usize) -> Stop {
    Stop::bad_body(StatusCode::PAYLOAD_TOO_LARGE, format!("must be at most {limit} bytes"))
}
