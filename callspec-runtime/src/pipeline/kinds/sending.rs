//! Sending a download, and reporting how that ends.

use std::path::PathBuf;
use std::pin::Pin;
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll, ready};

use axum::body::{Body, HttpBody};
use bytes::Bytes;
use futures_util::stream::BoxStream;
use futures_util::{StreamExt, stream};
use http::header::{CONTENT_DISPOSITION, CONTENT_LENGTH, CONTENT_TYPE, X_CONTENT_TYPE_OPTIONS};
use http::request::Parts;
use http::{HeaderMap, HeaderValue, Method, Version};
use http_body::{Frame, SizeHint};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::download::{Download, Pieces};
use super::spool::{IN_MEMORY, Spool};
use super::upload::Upload;
use crate::failure::Internal;
use crate::pipeline::attendance::Departure;
use crate::pipeline::edge::catching;
use crate::pipeline::{Observation, Settings, lock};

type Stream = BoxStream<'static, Result<Bytes, Internal>>;

/// A download whose first bytes have been read.
#[derive(Clone)]
pub(in crate::pipeline) struct OpenFile {
    media_type: HeaderValue,
    disposition: HeaderValue,
    length: Option<u64>,
    first: Bytes,
    /// The copies of a reply share it, and only one of them can send it.
    rest: Option<Arc<Mutex<Option<Stream>>>>,
}

/// How a download of unknown length can be sent.
pub(in crate::pipeline) enum Ending {
    /// HTTP/1.1 and later mark the end of a body, so a cut shows.
    Marked,
    /// In HTTP/1.0, which nginx speaks to its upstreams, a cut looks like the end. So the content is
    /// gathered first, in this folder, and sent with its length.
    Unmarked(Option<PathBuf>),
}

impl Ending {
    pub(in crate::pipeline) fn of(request: &Parts, settings: &Settings) -> Self {
        let is_marked = request.version > Version::HTTP_10 || request.method == Method::HEAD;
        if is_marked { Self::Marked } else { Self::Unmarked(settings.upload_dir.clone()) }
    }
}

impl Download {
    pub(in crate::pipeline) async fn open(self, ending: Ending) -> Result<OpenFile, Internal> {
        let media_type = self.content_type.as_deref().unwrap_or("application/octet-stream");
        let media_type = HeaderValue::try_from(media_type)
            .map_err(|_| Internal::unplaced("a download's media type has a control character"))?;
        let disposition = disposition(self.name.as_deref());
        let mut file = OpenFile {
            media_type,
            disposition,
            length: self.length,
            first: Bytes::new(),
            rest: None,
        };
        let mut rest = match self.content {
            Pieces::One(first) => return Ok(OpenFile { first, ..file }),
            Pieces::Many(rest) => rest,
        };
        if let (None, Ending::Unmarked(folder)) = (file.length, ending) {
            let whole = gather(rest, Spool::new(folder.as_deref(), IN_MEMORY)).await?;
            file.length = Some(whole.length);
            rest = whole.into_stream().map(|piece| piece.map_err(Internal::unplaced)).boxed();
        }
        rest = of_length(rest, file.length);
        while let Some(piece) = rest.next().await {
            file.first = piece?;
            if !file.first.is_empty() {
                return Ok(OpenFile { rest: Some(Arc::new(Some(rest).into())), ..file });
            }
        }
        Ok(OpenFile { length: Some(0), ..file })
    }
}

async fn gather(mut pieces: Stream, mut spool: Spool) -> Result<Upload, Internal> {
    while let Some(piece) = pieces.next().await {
        spool.write(piece?).await.map_err(Internal::unplaced)?;
    }
    let (length, content) = (spool.length, spool.finish().await.map_err(Internal::unplaced)?);
    Ok(Upload { name: None, content_type: None, length, content })
}

/// Fails if the pieces do not add up to `length`. The last one is held back until that is known, as a
/// client that has the promised number of bytes takes the file for whole.
fn of_length(pieces: Stream, length: Option<u64>) -> Stream {
    let Some(length) = length else { return pieces };
    let next = async |(mut pieces, left): (Stream, u64)| {
        let other_size = || Internal::unplaced("a download is not of the length that it declared");
        let Some(piece) = pieces.next().await.transpose()? else {
            return if left == 0 { Ok(None) } else { Err(other_size()) };
        };
        let left = left.checked_sub(piece.len() as u64).ok_or_else(other_size)?;
        if left == 0 {
            while let Some(more) = pieces.next().await {
                more?.is_empty().then_some(()).ok_or_else(other_size)?;
            }
            pieces = stream::empty().boxed();
        }
        Ok(Some((piece, (pieces, left))))
    };
    stream::try_unfold((pieces, length), next).boxed()
}

/// `filename` is for clients that do not know `filename*`, and has only what they cannot misread.
fn disposition(name: Option<&str>) -> HeaderValue {
    const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'.').remove(b'-').remove(b'_');
    let Some(name) = name else { return HeaderValue::from_static("attachment") };
    let plain = name.replace(|c: char| !c.is_ascii() || "\"%;".contains(c), "_");
    let exact = utf8_percent_encode(name, ESCAPED);
    let header = format!("attachment; filename=\"{plain}\"; filename*=UTF-8''{exact}");
    header.try_into().expect("a name has no control characters")
}

impl OpenFile {
    pub(in crate::pipeline) fn fault(&self) -> Option<Internal> {
        let is_spent = self.rest.as_ref().is_some_and(|rest| lock(rest).is_none());
        is_spent.then(|| Internal::unplaced("a wrapper sent a streamed download a second time"))
    }

    pub(in crate::pipeline) fn describe(&self, headers: &mut HeaderMap) {
        headers.insert(CONTENT_TYPE, self.media_type.clone());
        headers.insert(X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
        headers.entry(CONTENT_DISPOSITION).or_insert_with(|| self.disposition.clone());
        headers.extend(self.length.map(|length| (CONTENT_LENGTH, length.into())));
    }

    /// The call is reported when the body ends. `is_wanted` is false for `HEAD`.
    pub(in crate::pipeline) fn send(
        self,
        observation: Observation,
        settings: Arc<Settings>,
        is_wanted: bool,
    ) -> Body {
        let Some(rest) = self.rest.filter(|_| is_wanted) else {
            observation.answered(&settings, observation.success, None);
            // For `HEAD`, axum would declare the length of a body that has one.
            let unknown = || Body::from_stream(stream::empty::<Result<Bytes, Internal>>());
            return if self.length.is_some() { self.first.into() } else { unknown() };
        };
        let spent =
            || stream::iter([Err(Internal::unplaced("the download was sent twice"))]).boxed();
        let rest = lock(&rest).take().unwrap_or_else(spent);
        let pieces = stream::iter([Ok(self.first)]).chain(rest).boxed();
        Body::new(Sending { pieces, left: self.length, observation: Some(observation), settings })
    }
}

struct Sending {
    pieces: Stream,
    left: Option<u64>,
    /// Until the call has been reported.
    observation: Option<Observation>,
    settings: Arc<Settings>,
}

impl Sending {
    fn report(&mut self, fault: Option<&Internal>) {
        let Some(observation) = self.observation.take() else { return };
        let envelope = fault.map(|fault| observation.settle(&self.settings, fault, &[]));
        let (status, code) =
            envelope.map_or((observation.success, None), |it| (it.status, it.code));
        observation.answered(&self.settings, status, code);
    }
}

impl HttpBody for Sending {
    type Data = Bytes;
    type Error = &'static str;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, Self::Error>>> {
        let Self { pieces, observation: Some(observation), .. } = &mut *self else {
            return Poll::Ready(None);
        };
        let span = observation.enter();
        let polled = catching(|| pieces.poll_next_unpin(cx));
        drop(span);
        match ready!(polled.unwrap_or_else(|panic| Poll::Ready(Some(Err(panic))))) {
            Some(Ok(piece)) => {
                self.left = self.left.map(|left| left - piece.len() as u64);
                // hyper asks for no more once it has the declared length.
                if self.left == Some(0) {
                    self.report(None);
                }
                Poll::Ready(Some(Ok(Frame::data(piece))))
            }
            Some(Err(fault)) => {
                self.report(Some(&fault));
                Poll::Ready(Some(Err("the download failed")))
            }
            None => {
                self.report(None);
                Poll::Ready(None)
            }
        }
    }

    fn size_hint(&self) -> SizeHint {
        self.left.map_or_else(SizeHint::default, SizeHint::with_exact)
    }
}

impl Drop for Sending {
    fn drop(&mut self) {
        if let Some(observation) = &self.observation {
            observation.dropped(&self.settings, Some(Departure::HungUp));
        }
    }
}
