//! A file that a caller has sent.

use std::path::Path;
use std::{fmt, io};

use bytes::Bytes;
use futures_util::Stream;

use super::spool::Spooled;

/// A file in a `multipart/form-data` request, from the part that is named after the parameter.
///
/// A route takes it as `Upload`, `Option<Upload>` or `Vec<Upload>`. It has arrived whole by then. One
/// of over 1 MiB waits in a temporary file, which is removed when this is dropped.
///
/// ```
/// use callspec::{Internalize, Upload, route};
///
/// #[route(auth = none, body_limit = 50 << 20)]
/// async fn count_lines(text: Upload) -> Result<usize, _> {
///     Ok(text.bytes().await.internal()?.split(|byte| *byte == b'\n').count())
/// }
///
/// // In a test:
/// # #[tokio::main] async fn main() {
/// assert_eq!(count_lines(Upload::new("poem.txt", "one\ntwo")).await.unwrap(), 2);
/// # }
/// ```
pub struct Upload {
    pub(super) name: Option<String>,
    pub(super) content_type: Option<String>,
    pub(super) length: u64,
    pub(super) content: Spooled,
}

impl Upload {
    /// For a test that calls a resolver directly.
    pub fn new(name: &str, content: impl Into<Bytes>) -> Self {
        let bytes = content.into();
        let (length, content) = (bytes.len() as u64, Spooled::Memory(bytes));
        Self { name: crate::text::plain_name(name), content_type: None, length, content }
    }

    /// The name that the caller gave it, without folders or control characters.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// The media type that the caller claims for it, such as `image/png`.
    pub fn content_type(&self) -> Option<&str> {
        self.content_type.as_deref()
    }

    /// Its size in bytes.
    pub fn len(&self) -> u64 {
        self.length
    }

    /// Whether it has no content.
    pub fn is_empty(&self) -> bool {
        self.length == 0
    }

    /// All of it, in memory.
    pub async fn bytes(&self) -> io::Result<Bytes> {
        match &self.content {
            Spooled::Memory(bytes) => Ok(bytes.clone()),
            Spooled::Disk(path) => tokio::fs::read(path).await.map(Bytes::from),
        }
    }

    /// Its content in pieces, for a file that may be large.
    pub fn into_stream(self) -> impl Stream<Item = io::Result<Bytes>> + Send + Unpin + 'static {
        // The closure keeps the temporary file for as long as the stream lives.
        futures_util::StreamExt::inspect(self.content.stream(), move |_| _ = &self)
    }

    /// Makes it the file at `path`, in place of any that is there. Within the file system of
    /// [`Options::upload_dir`](crate::Options::upload_dir), nothing is copied.
    pub async fn persist(self, path: impl AsRef<Path>) -> io::Result<()> {
        let path = path.as_ref().to_owned();
        tokio::task::spawn_blocking(move || persist(self.content, &path)).await?
    }
}

/// The file appears whole or not at all.
fn persist(content: Spooled, path: &Path) -> io::Result<()> {
    let mut source: Box<dyn io::Read> = match content {
        Spooled::Memory(bytes) => Box::new(io::Cursor::new(bytes)),
        Spooled::Disk(temporary) => match temporary.persist(path) {
            Ok(()) => return Ok(()),
            Err(unmoved) => Box::new(std::fs::File::open(&unmoved.path)?),
        },
    };
    let mut copy = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(path))?;
    io::copy(&mut source, &mut copy)?;
    copy.persist(path)?;
    Ok(())
}

impl fmt::Debug for Upload {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Upload").field("name", &self.name).field("len", &self.length).finish()
    }
}

/// A parameter that takes the files of one part, whose number has been checked.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not callspec's `Upload`",
    label = "a parameter that is written so takes files: give this type another name"
)]
pub trait FromFiles {
    fn from_files(files: Vec<Upload>) -> Self;
}

impl FromFiles for Vec<Upload> {
    fn from_files(files: Self) -> Self {
        files
    }
}

impl FromFiles for Option<Upload> {
    fn from_files(mut files: Vec<Upload>) -> Self {
        files.pop()
    }
}

impl FromFiles for Upload {
    fn from_files(mut files: Vec<Self>) -> Self {
        files.pop().expect("a call without it has been refused")
    }
}
