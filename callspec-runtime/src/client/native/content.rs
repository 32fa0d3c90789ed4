//! Where the bytes of an upload come from, outside a browser. They are sent a chunk at a time.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use bytes::Bytes;
use futures_util::stream::{self, BoxStream};
use futures_util::{StreamExt, TryStream, TryStreamExt};
use reqwest::Body;
use reqwest::multipart::Part;
use tokio::fs::{self, File};
use tokio::io::AsyncReadExt;
use tokio::sync::Notify;
use tokio_util::io::ReaderStream;

use crate::client::error::BoxError;
use crate::client::{OutgoingFile, SetupError};

const CHUNK: usize = 64 * 1024;

type Source = BoxStream<'static, io::Result<Bytes>>;

#[derive(Clone)]
pub(in crate::client) enum Content {
    Bytes(Bytes),
    Path(PathBuf),
    /// Shared by the copies of a file, and taken by the first to be sent.
    Stream(Arc<Mutex<Option<Source>>>),
}

impl OutgoingFile {
    /// A file on disk, under its own name. It is read while it is sent.
    pub fn path(path: impl AsRef<Path>) -> Self {
        let path = path.as_ref();
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        Self::of(Content::Path(path.to_owned())).name(name)
    }

    /// A file that comes in chunks. It can be sent once, and an error in it aborts the call.
    pub fn stream<S>(chunks: S) -> Self
    where
        S: TryStream<Ok: Into<Bytes>, Error: Into<BoxError>> + Send + 'static,
    {
        let source = chunks.map_ok(Into::into).map_err(io::Error::other).boxed();
        Self::of(Content::Stream(Arc::new(Mutex::new(Some(source)))))
    }
}

impl Content {
    /// A part that notifies `progress` of each chunk.
    pub(in crate::client) async fn part(&self, progress: &Arc<Notify>) -> Result<Part, SetupError> {
        let (source, size) = match self {
            Self::Bytes(bytes) => (in_chunks(bytes.clone()), Some(bytes.len() as u64)),
            Self::Path(path) => from_disk(path.clone()).await.map_err(|error| {
                SetupError::caused(format!("`{}` cannot be read", path.display()), error)
            })?,
            Self::Stream(source) => {
                let source = source.lock().unwrap_or_else(PoisonError::into_inner).take();
                (source.ok_or_else(|| SetupError::new("a file's stream was already sent"))?, None)
            }
        };
        let progress = Arc::clone(progress);
        let body = Body::wrap_stream(source.inspect(move |_| progress.notify_one()));
        Ok(match size {
            Some(size) => Part::stream_with_length(body, size),
            None => Part::stream(body),
        })
    }
}

fn in_chunks(bytes: Bytes) -> Source {
    let starts = (0..bytes.len()).step_by(CHUNK);
    stream::iter(starts.map(move |start| Ok(bytes.slice(start..bytes.len().min(start + CHUNK)))))
        .boxed()
}

/// The file is opened only at its turn, so that a call may have more files than a process has
/// descriptors. One that grows meanwhile is sent at the size that it had.
async fn from_disk(path: PathBuf) -> io::Result<(Source, Option<u64>)> {
    let metadata = fs::metadata(&path).await?;
    if metadata.is_dir() {
        return Err(io::ErrorKind::IsADirectory.into());
    }
    // A pipe claims to be empty, and so does a file that the system makes up as it is read.
    let size = Some(metadata.len()).filter(|size| *size > 0);
    let chunks = stream::once(File::open(path)).map_ok(move |file| {
        ReaderStream::with_capacity(file.take(size.unwrap_or(u64::MAX)), CHUNK)
    });
    Ok((chunks.try_flatten().boxed(), size))
}
