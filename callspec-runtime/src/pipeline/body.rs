//! Receiving a JSON body, within a size and a time.

use std::future::poll_fn;
use std::pin::Pin;
use std::task::{Context, Poll};
use std::time::Duration;

use axum::body::{Body, Bytes, HttpBody};
use axum::http::header::{CONTENT_LENGTH, CONTENT_TYPE};
use axum::http::{HeaderMap, StatusCode};
use tokio::time::{Sleep, sleep};

use super::Stop;
use crate::err::ValidationError;
use crate::input;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    pub(crate) bytes: usize,
    pub(crate) time: Duration,
}

pub(crate) async fn receive(
    headers: &HeaderMap,
    body: &mut Body,
    limits: Limits,
) -> Result<Bytes, Stop> {
    if !is_json(headers) {
        return Err(refuse(
            StatusCode::UNSUPPORTED_MEDIA_TYPE,
            "must be sent as Content-Type: application/json",
        ));
    }
    let declared = || headers.get(CONTENT_LENGTH)?.to_str().ok()?.parse().ok();
    if body.size_hint().exact().or_else(declared).is_some_and(|length| length > limits.bytes as u64)
    {
        return Err(too_large(limits));
    }
    let mut receiver = Receiver { limits, first: Bytes::new(), joined: Vec::new(), deadline: None };
    poll_fn(|cx| receiver.poll(body, cx)).await
}

/// A browser posts forms across sites without asking, but only with other media types than these.
fn is_json(headers: &HeaderMap) -> bool {
    let Some(header) = headers.get(CONTENT_TYPE) else { return false };
    header == "application/json" || {
        let essence = header.as_bytes().split(|byte| *byte == b';').next().unwrap_or_default();
        let essence = essence.trim_ascii().to_ascii_lowercase();
        essence
            .strip_prefix(b"application/")
            .is_some_and(|subtype| subtype == b"json" || subtype.ends_with(b"+json"))
    }
}

struct Receiver {
    limits: Limits,
    /// Most bodies are one chunk, which is never copied.
    first: Bytes,
    joined: Vec<u8>,
    /// Most bodies come with their headers, and never need a timer.
    deadline: Option<Pin<Box<Sleep>>>,
}

impl Receiver {
    fn poll(&mut self, body: &mut Body, cx: &mut Context<'_>) -> Poll<Result<Bytes, Stop>> {
        while !body.is_end_stream() {
            match Pin::new(&mut *body).poll_frame(cx) {
                Poll::Ready(Some(Ok(frame))) => self.push(frame.into_data().unwrap_or_default())?,
                Poll::Ready(Some(Err(error))) => return Poll::Ready(Err(broken(error))),
                Poll::Ready(None) => break,
                Poll::Pending => {
                    let time = self.limits.time;
                    let late = || {
                        refuse(StatusCode::REQUEST_TIMEOUT, format!("must arrive within {time:?}"))
                    };
                    let deadline = self.deadline.get_or_insert_with(|| Box::pin(sleep(time)));
                    return deadline.as_mut().poll(cx).map(|()| Err(late()));
                }
            }
        }
        let (first, joined) = (std::mem::take(&mut self.first), std::mem::take(&mut self.joined));
        Poll::Ready(Ok(if joined.is_empty() { first } else { joined.into() }))
    }

    fn push(&mut self, chunk: Bytes) -> Result<(), Stop> {
        let received = self.first.len() + self.joined.len();
        if chunk.len() > self.limits.bytes - received {
            return Err(too_large(self.limits));
        }
        if received == 0 {
            self.first = chunk;
        } else {
            self.joined.extend_from_slice(&std::mem::take(&mut self.first));
            self.joined.extend_from_slice(&chunk);
        }
        Ok(())
    }
}

/// A surface that has already found the input invalid hands over a body that says why.
fn broken(error: axum::Error) -> Stop {
    match error.into_inner().downcast::<ValidationError>() {
        Ok(invalid) => Stop::new(&*invalid),
        Err(_) => refuse(StatusCode::BAD_REQUEST, "was not received whole"),
    }
}

fn too_large(limits: Limits) -> Stop {
    refuse(StatusCode::PAYLOAD_TOO_LARGE, format!("must be at most {} bytes", limits.bytes))
}

fn refuse(status: StatusCode, message: impl Into<String>) -> Stop {
    Stop::new(&input::at_root(message)).with_status(status)
}
