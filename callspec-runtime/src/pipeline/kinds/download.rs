//! A file as the output of a route.

use std::error::Error;
use std::path::Path;
use std::{fmt, io};

use bytes::Bytes;
use futures_util::stream::BoxStream;
use futures_util::{Stream, StreamExt};
use schemars::json_schema;

use super::spool;
use crate::failure::Internal;
use crate::pipeline::Stop;
use crate::pipeline::resolver::{Output, Product};
use crate::route::OutputType;
use crate::text::plain_name;

/// A file as the output of a route. It is sent as the raw body, as an attachment.
///
/// If its content fails before the first byte, the call is an ordinary internal error. After that, the
/// error is captured and the connection is cut, so that no client takes half a file for the whole.
///
/// ```
/// use callspec::{Download, route};
///
/// #[route(auth = none, get = "/prices.csv")]
/// async fn export_prices() -> Result<Download, _> {
///     Ok(Download::bytes("kettle,30\n").name("prices.csv").content_type("text/csv"))
/// }
///
/// // In a test:
/// # #[tokio::main] async fn main() {
/// assert_eq!(export_prices().await.unwrap().into_bytes().await.unwrap(), "kettle,30\n");
/// # }
/// ```
#[must_use]
pub struct Download {
    pub(super) name: Option<String>,
    pub(super) content_type: Option<String>,
    pub(super) length: Option<u64>,
    pub(super) content: Pieces,
}

pub(super) enum Pieces {
    One(Bytes),
    Many(BoxStream<'static, Result<Bytes, Internal>>),
}

impl Download {
    /// From memory.
    pub fn bytes(content: impl Into<Bytes>) -> Self {
        let bytes = content.into();
        let length = Some(bytes.len() as u64);
        Self { name: None, content_type: None, length, content: Pieces::One(bytes) }
    }

    /// From the file at `path`, which is opened now and read as it is sent. Its name is not sent.
    pub async fn file(path: impl AsRef<Path>) -> io::Result<Self> {
        let file = tokio::fs::File::open(path).await?;
        let about = file.metadata().await?;
        // A file that the system makes up as it is read, as in `/proc`, claims to be empty.
        let length = Some(about.len()).filter(|length| about.is_file() && *length > 0);
        // A file that grows meanwhile, as a log does, is sent as it was.
        let content = tokio::io::AsyncReadExt::take(file, length.unwrap_or(u64::MAX));
        Ok(Self { length, ..Self::stream(spool::read(content)) })
    }

    /// From a stream, which is read only as fast as the caller takes it.
    pub fn stream<B: Into<Bytes>, E: Into<Box<dyn Error + Send + Sync>>>(
        pieces: impl Stream<Item = Result<B, E>> + Send + 'static,
    ) -> Self {
        let pieces = pieces.map(|piece| piece.map(B::into).map_err(Internal::unplaced));
        Self { name: None, content_type: None, length: None, content: Pieces::Many(pieces.boxed()) }
    }

    /// The name under which a browser saves it. Folders and control characters are left out.
    pub fn name(self, name: impl AsRef<str>) -> Self {
        Self { name: plain_name(name.as_ref()), ..self }
    }

    /// Its media type, in place of `application/octet-stream`. An image needs one.
    pub fn content_type(self, media_type: impl Into<String>) -> Self {
        Self { content_type: Some(media_type.into()), ..self }
    }

    /// The size of a stream, if it is known, so that callers can show progress. A stream that then
    /// has another size has failed.
    pub fn length(self, bytes: u64) -> Self {
        Self { length: self.length.or(Some(bytes)), ..self }
    }

    /// The whole content, for a test that calls a resolver directly.
    pub async fn into_bytes(self) -> Result<Bytes, Internal> {
        let mut pieces = match self.content {
            Pieces::One(bytes) => return Ok(bytes),
            Pieces::Many(pieces) => pieces,
        };
        let mut whole = Vec::new();
        while let Some(piece) = pieces.next().await {
            whole.extend_from_slice(&piece?);
        }
        Ok(whole.into())
    }
}

impl Output for Download {
    const TYPE: OutputType = OutputType {
        schema: |_| {
            json_schema!({
                "type": "string",
                "format": "binary",
                "contentMediaType": "application/octet-stream",
            })
        },
        is_download: true,
    };

    fn produce(self) -> Result<Product, Stop> {
        Ok(Product::Download(self.into()))
    }
}

impl fmt::Debug for Download {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Download").field("name", &self.name).finish_non_exhaustive()
    }
}
