//! The ways to call a route.

use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use futures_util::future::{Either, select};
use http::header::CONTENT_TYPE;
use http::{HeaderMap, Response, StatusCode};
use serde::Serialize;

use super::contract::{Contract, Downloadable, Readable, Streaming};
use super::platform::{self, Chunks};
use super::read::Reader;
use super::response::{Part, Reason};
use super::transport::{self, Request, Transport, Unframed, within};
use super::{CallError, Client, EventStream, Head, IncomingFile, NetworkError, events};
use crate::failure::{Failure, FailureEnum, err};
use crate::json::{self, path::ROOT};

impl Client {
    /// Calls a route. One that has no input takes `&()`.
    ///
    /// The future borrows nothing, so it can be spawned as it is. Dropping it abandons the call.
    pub fn call<R, I, O, F>(
        &self,
        route: R,
        input: &I,
    ) -> impl Future<Output = Result<O, CallError<F>>> + use<R, I, O, F>
    where
        R: Contract<I, O, F>,
        I: Serialize,
        O: Readable,
        F: FailureEnum,
    {
        let call = self.call_with_head(route, input);
        async { Ok(call.await?.0) }
    }

    /// As [`call`](Self::call), but a success comes with the reply's status and headers.
    pub fn call_with_head<R, I, O, F>(
        &self,
        route: R,
        input: &I,
    ) -> impl Future<Output = Result<(O, Head), CallError<F>>> + use<R, I, O, F>
    where
        R: Contract<I, O, F>,
        I: Serialize,
        O: Readable,
        F: FailureEnum,
    {
        let call = self.prepare_typed(route, input);
        async { call?.output().await }
    }

    /// Calls a route that sends events, and gives them once the reply has begun.
    pub fn stream<R, I, E, O, F>(
        &self,
        route: R,
        input: &I,
    ) -> impl Future<Output = Result<EventStream<E, O, F>, CallError<F>>> + use<R, I, E, O, F>
    where
        R: Contract<I, O, F, Streaming<E>>,
        I: Serialize,
        E: Readable,
        O: Readable,
        F: FailureEnum,
    {
        let call = self.prepare_typed(route, input);
        async {
            let call = call?;
            let resumed_from = events::resumed_from(&call.request.headers);
            let mut opened = call.open().await?;
            if !events::is_stream(opened.head.headers()) {
                let body = opened.body().await?;
                return Err(opened.head.unknown(body, Reason::NoStream));
            }
            Ok(EventStream::new(opened, resumed_from))
        }
    }

    /// Calls a route that answers with a file, and gives it once the reply has begun.
    pub fn download<R, I, O, F>(
        &self,
        route: R,
        input: &I,
    ) -> impl Future<Output = Result<IncomingFile<F>, CallError<F>>> + use<R, I, O, F>
    where
        R: Contract<I, O, F>,
        I: Serialize,
        O: Downloadable,
        F: FailureEnum,
    {
        let call = self.prepare_typed(route, input);
        async { IncomingFile::new(call?.open().await?).await }
    }

    fn prepare_typed<R: Contract<I, O, F, K>, I: Serialize, O, F: FailureEnum, K>(
        &self,
        route: R,
        input: &I,
    ) -> Result<Prepared<F>, CallError<F>> {
        // A route without an input takes an empty object, where serde would write `null`.
        let json = if R::DESCRIPTION.has_input { write(input) } else { Ok(b"{}".into()) };
        self.prepare(route, json.map_err(|error| unwritable(&error))?)
    }

    /// A call with this JSON as its input.
    pub(crate) fn prepare<R: Contract<I, O, F, K>, I, O, F, K>(
        &self,
        route: R,
        json: Vec<u8>,
    ) -> Result<Prepared<F>, CallError<F>> {
        let (description, files) = (R::DESCRIPTION, route.into_parts());
        let mut headers = self.headers.to_map()?;
        if files.is_some() {
            headers.remove(CONTENT_TYPE);
        }
        Ok(Prepared {
            transport: Arc::clone(&self.transport),
            request: Request {
                route: description.name,
                headers,
                input: json.into(),
                files,
                #[cfg(target_family = "wasm")]
                has_browser_cookies: self.has_browser_cookies,
            },
            timeout: self.timeout,
            idle_timeout: self.idle_timeout,
            reader: Reader {
                route: description,
                limit: self.reply_limit,
                check: self.check.clone(),
            },
            #[cfg(feature = "opentelemetry")]
            made_in: super::trace::current(),
        })
    }
}

fn write(input: &impl Serialize) -> serde_json::Result<Vec<u8>> {
    let mut json = Vec::with_capacity(json::FIRST_CAPACITY);
    json::append(&mut json, input).map(|()| json)
}

/// An input that JSON would change, such as NaN, is refused as a server would refuse it.
#[cold]
fn unwritable<F: FailureEnum>(error: &serde_json::Error) -> CallError<F> {
    let invalid = err::validation([(ROOT, format!("cannot be sent as JSON: {error}"))]);
    let invalid = F::from_builtin(Failure::ValidationError(invalid));
    CallError::Route(invalid, Head::new(StatusCode::BAD_REQUEST, HeaderMap::new()))
}

/// A call that has not been sent. It borrows nothing from its client.
pub(crate) struct Prepared<F> {
    transport: Arc<dyn Transport>,
    request: Request,
    timeout: Option<Duration>,
    idle_timeout: Option<Duration>,
    reader: Reader<F>,
    #[cfg(feature = "opentelemetry")]
    made_in: Option<opentelemetry::trace::SpanContext>,
}

/// A success whose body is still to come.
pub(super) struct Opened<F> {
    pub(super) head: Head,
    pub(super) chunks: Chunks,
    pub(super) is_unframed: bool,
    pub(super) reader: Reader<F>,
}

impl<F: FailureEnum> Prepared<F> {
    /// Makes the call of a route that answers with JSON.
    pub(crate) async fn output<O: Readable>(mut self) -> Result<(O, Head), CallError<F>> {
        // An upload may take any time, so long as it moves.
        let total = if self.request.files.is_some() {
            None
        } else {
            self.idle_timeout = None;
            self.timeout
        };
        let exchange = async {
            let mut opened = self.open().await?;
            Ok::<_, CallError<F>>((opened.body().await?, opened))
        };
        let (body, Opened { head, reader, .. }) = within(total, exchange).await??;
        // callspec for TypeScript sends no body for a route that returns nothing.
        let json = if body.is_empty() { b"null" } else { &body[..] };
        match reader.value(Part::Output, json) {
            Ok(output) => Ok((output, head)),
            Err(reason) => Err(head.unknown(body, reason)),
        }
    }

    /// Sends the request, and reads the reply to its end if it is a failure.
    async fn open(self) -> Result<Opened<F>, CallError<F>> {
        #[allow(unused_mut)]
        let Self { transport, mut request, idle_timeout, reader, .. } = self;
        // A future that is spawned runs outside the span in which it was made.
        #[cfg(feature = "opentelemetry")]
        super::trace::pass_on(super::trace::current().or(self.made_in), &mut request.headers);

        let (parts, mut chunks) = send(&*transport, request, idle_timeout).await?.into_parts();
        if idle_timeout.is_some() {
            chunks = transport::unless_idle(idle_timeout, chunks);
        }
        let is_unframed = parts.extensions.get::<Unframed>().is_some();
        let head = Head::new(parts.status, parts.headers);
        let mut opened = Opened { head, chunks, is_unframed, reader };
        if parts.status.is_success() {
            return Ok(opened);
        }
        let body = opened.body().await?;
        Err(opened.reader.failure(opened.head, body))
    }
}

/// Waits for the head of the response. Each chunk of an upload starts the wait anew.
async fn send(
    transport: &dyn Transport,
    request: Request,
    idle_timeout: Option<Duration>,
) -> Result<Response<Chunks>, NetworkError> {
    let Some(progress) = request.files.as_ref().map(|files| files.progress()) else {
        return within(idle_timeout, transport.send(request)).await?;
    };
    let idle_timeout = idle_timeout.filter(|_| platform::SEES_UPLOADS);
    let mut response = transport.send(request);
    loop {
        let moved = pin!(progress.notified());
        if let Either::Left((response, _)) =
            within(idle_timeout, select(&mut response, moved)).await?
        {
            return response;
        }
    }
}

impl<F> Opened<F> {
    /// The whole body, up to the client's limit.
    pub(super) async fn body(&mut self) -> Result<Bytes, CallError<F>> {
        let limit = self.reader.limit;
        transport::collect(&mut self.chunks, limit).await?.ok_or_else(|| {
            self.head.clone().unknown(Bytes::new(), Reason::TooLarge { what: "the reply", limit })
        })
    }
}
