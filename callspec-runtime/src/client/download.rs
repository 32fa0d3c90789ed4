//! The reply of a route that answers with a file.

use std::fmt;
use std::pin::Pin;
use std::task::{Context, Poll, ready};

use bytes::Bytes;
use futures_util::{Stream, StreamExt};
use http::header::{CONTENT_DISPOSITION, CONTENT_ENCODING, CONTENT_LENGTH};
use percent_encoding::percent_decode_str;

use super::calls::Opened;
use super::response::Reason;
use super::{CallError, Head, NetworkError};
use crate::failure::Failure;

/// A download whose bytes are still to come. Dropping it aborts the call.
///
/// One that is cut short ends with a `NETWORK_ERROR`. It is a [`Stream`] of chunks too.
#[must_use = "dropping it aborts the call"]
pub struct IncomingFile<F = Failure> {
    opened: Opened<F>,
    name: Option<String>,
    progress: Progress,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Progress {
    Reading,
    Whole,
    Cut,
}

impl<F> IncomingFile<F> {
    pub(super) async fn new(mut opened: Opened<F>) -> Result<Self, CallError<F>> {
        // Without this header, a login page would pass for the file.
        let Some(disposition) = opened.head.headers().get(CONTENT_DISPOSITION) else {
            let body = opened.body().await?;
            return Err(opened.head.unknown(body, Reason::NoFile));
        };
        if opened.is_unframed {
            return Err(opened.head.unknown(Bytes::new(), Reason::NoLength));
        }
        let name = file_name(&String::from_utf8_lossy(disposition.as_bytes()));
        Ok(Self { opened, name, progress: Progress::Reading })
    }

    /// The name that the server gave, without folders or control characters.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// The size in bytes, if the server said.
    pub fn size(&self) -> Option<u64> {
        let headers = self.head().headers();
        let length =
            headers.get(CONTENT_LENGTH).filter(|_| !headers.contains_key(CONTENT_ENCODING));
        length?.to_str().ok()?.parse().ok()
    }

    /// The status and headers, among them `Content-Type`.
    pub fn head(&self) -> &Head {
        &self.opened.head
    }

    /// The next bytes, or `None` once the whole file has come.
    pub async fn chunk(&mut self) -> Result<Option<Bytes>, CallError<F>> {
        let chunk = self.next().await.transpose()?;
        self.check_not_cut()?;
        Ok(chunk)
    }

    /// All the bytes that are left, up to the client's [limit](super::Client::with_reply_limit).
    pub async fn bytes(mut self) -> Result<Bytes, CallError<F>> {
        self.check_not_cut()?;
        if self.progress == Progress::Whole { Ok(Bytes::new()) } else { self.opened.body().await }
    }

    /// Writes the bytes that are left to a file, and gives their number. The file at `path` is
    /// made, or replaced, only once they have all come.
    ///
    /// If the download is cut short, the error holds a [`NetworkError`].
    #[cfg(not(target_family = "wasm"))]
    pub async fn save(mut self, path: impl AsRef<std::path::Path>) -> std::io::Result<u64> {
        use std::io::{Error, ErrorKind};

        use tokio::io::AsyncWriteExt;

        self.check_not_cut().map_err(Error::other)?;
        let path = std::path::absolute(path)?;
        let is_replaceable = tokio::fs::metadata(&path).await.ok().is_none_or(|old| old.is_file());
        let Some(folder) = path.parent().filter(|_| is_replaceable) else {
            return Err(Error::new(
                ErrorKind::InvalidInput,
                "the path is not that of a plain file",
            ));
        };
        // `create_new` gives the usual permissions, where a temporary file's are private.
        let draft = tempfile::Builder::new().make_in(folder, |at| std::fs::File::create_new(at))?;
        let (file, draft) = draft.into_parts();
        let (mut file, mut size) = (tokio::fs::File::from_std(file), 0);
        while let Some(chunk) = self.next().await.transpose().map_err(Error::other)? {
            file.write_all(&chunk).await?;
            size += chunk.len() as u64;
        }
        file.flush().await?;
        drop(file);
        draft.persist(&path)?;
        Ok(size)
    }

    /// Reading on after an error must not find what looks like the end of the file.
    fn check_not_cut(&self) -> Result<(), NetworkError> {
        match self.progress {
            Progress::Cut => Err(NetworkError::new("the download had already been cut short")),
            Progress::Reading | Progress::Whole => Ok(()),
        }
    }
}

impl<F> Stream for IncomingFile<F> {
    type Item = Result<Bytes, NetworkError>;

    fn poll_next(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Option<Self::Item>> {
        if self.progress != Progress::Reading {
            return Poll::Ready(None);
        }
        let chunk = ready!(self.opened.chunks.poll_next_unpin(context));
        self.progress = match chunk {
            Some(Ok(_)) => Progress::Reading,
            Some(Err(_)) => Progress::Cut,
            None => Progress::Whole,
        };
        Poll::Ready(chunk)
    }
}

impl<F> fmt::Debug for IncomingFile<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("IncomingFile")
            .field("name", &self.name)
            .field("size", &self.size())
            .finish_non_exhaustive()
    }
}

/// The name in a `Content-Disposition` (RFC 6266), made safe to join to a folder.
fn file_name(disposition: &str) -> Option<String> {
    let parameters = parameters(disposition);
    let value = |name: &str| {
        let mut pairs = parameters.iter().filter_map(|parameter| parameter.split_once('='));
        pairs.find(|(key, _)| key.trim().eq_ignore_ascii_case(name)).map(|(_, value)| value.trim())
    };
    // Such as `UTF-8'de'M%C3%A4rz.csv`.
    let extended = value("filename*").and_then(|value| {
        let (charset, rest) = value.split_once('\'')?;
        let name = percent_decode_str(rest.split_once('\'')?.1).decode_utf8().ok()?;
        charset.eq_ignore_ascii_case("utf-8").then_some(name)
    });
    crate::text::plain_name(extended.as_deref().or_else(|| value("filename"))?)
}

/// Splits at each `;` outside quotes, and undoes the quoting: `a; b="c;\"d"` is `a` and ` b=c;"d`.
fn parameters(header: &str) -> Vec<String> {
    let (mut found, mut current, mut is_quoted) = (Vec::new(), String::new(), false);
    let mut characters = header.chars();
    while let Some(character) = characters.next() {
        match character {
            '"' => is_quoted = !is_quoted,
            '\\' if is_quoted => current.extend(characters.next()),
            ';' if !is_quoted => found.push(std::mem::take(&mut current)),
            other => current.push(other),
        }
    }
    found.push(current);
    found
}
