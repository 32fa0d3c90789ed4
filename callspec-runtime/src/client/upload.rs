//! The files of an upload, and the form that carries them.

use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use bytes::Bytes;
use reqwest::multipart::{Form, Part};
use tokio::sync::Notify;

use super::contract::{Contract, Description, Uploading};
use super::platform::Content;
use super::{NetworkError, SetupError};

/// A file for a route that takes an `Upload`. A copy is cheap.
#[derive(Clone)]
pub struct OutgoingFile {
    content: Content,
    name: String,
    content_type: String,
}

impl OutgoingFile {
    pub(super) fn of(content: Content) -> Self {
        Self { content, name: String::new(), content_type: "application/octet-stream".into() }
    }

    /// A file that is in memory.
    pub fn bytes(bytes: impl Into<Bytes>) -> Self {
        Self::of(Content::Bytes(bytes.into()))
    }

    /// The name that the server is told, less any control characters.
    #[must_use]
    pub fn name(self, name: impl AsRef<str>) -> Self {
        Self { name: name.as_ref().replace(char::is_control, ""), ..self }
    }

    /// The media type that the server is told, in place of `application/octet-stream`.
    #[must_use]
    pub fn content_type(self, content_type: impl Into<String>) -> Self {
        Self { content_type: content_type.into(), ..self }
    }

    async fn part(&self, progress: &Arc<Notify>) -> Result<Part, SetupError> {
        let mut part = self.content.part(progress).await?;
        // An empty name is what a browser sends for a file input in which nothing was chosen.
        if !self.name.is_empty() {
            part = part.file_name(self.name.clone());
        }
        part.mime_str(&self.content_type)
            .map_err(|error| SetupError::caused("a file's content type is malformed", error))
    }
}

impl fmt::Debug for OutgoingFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("OutgoingFile").field("name", &self.name).finish_non_exhaustive()
    }
}

/// What `with_files` takes for an `Upload`.
pub type One = OutgoingFile;
/// What `with_files` takes for an `Option<Upload>`.
pub type Optional = Option<OutgoingFile>;
/// What `with_files` takes for a `Vec<Upload>`.
pub type Many = Vec<OutgoingFile>;

/// Any of the three.
pub trait Files {
    fn into_vec(self) -> Vec<OutgoingFile>;
}

impl Files for One {
    fn into_vec(self) -> Vec<OutgoingFile> {
        vec![self]
    }
}

impl Files for Optional {
    fn into_vec(self) -> Vec<OutgoingFile> {
        self.into_iter().collect()
    }
}

impl Files for Many {
    fn into_vec(self) -> Vec<OutgoingFile> {
        self
    }
}

/// The route `R` with its files, as its `with_files` gives it. It is called like any other route.
#[derive(Clone, Debug)]
pub struct WithFiles<R> {
    files: Vec<(&'static str, OutgoingFile)>,
    route: PhantomData<R>,
}

#[doc(hidden)]
impl<R> WithFiles<R> {
    #[allow(clippy::new_without_default, reason = "only `with_files` makes one")]
    pub fn new() -> Self {
        Self { files: Vec::new(), route: PhantomData }
    }

    pub fn part(mut self, name: &'static str, files: impl Files) -> Self {
        self.files.extend(files.into_vec().into_iter().map(|file| (name, file)));
        self
    }
}

impl<R: Contract<I, O, F, Uploading<K>>, I, O, F, K> Contract<I, O, F, K> for WithFiles<R> {
    const DESCRIPTION: Description<F> = R::DESCRIPTION;

    fn into_parts(self) -> Option<Parts> {
        Some(Parts { files: self.files, progress: Arc::default() })
    }
}

/// The files of one call, by the names of their parts.
#[derive(Debug)]
pub struct Parts {
    files: Vec<(&'static str, OutgoingFile)>,
    progress: Arc<Notify>,
}

impl Parts {
    /// Is notified of each chunk that goes out.
    pub(super) fn progress(&self) -> Arc<Notify> {
        Arc::clone(&self.progress)
    }

    /// The body of the request. `input` is its JSON.
    pub(crate) async fn form(&self, input: &Bytes) -> Result<Form, NetworkError> {
        let input = Part::stream(input.clone()).mime_str("application/json");
        let mut form = Form::new().part("input", input.expect("that is a media type"));
        for (name, file) in &self.files {
            form = form.part(*name, file.part(&self.progress).await.map_err(NetworkError::new)?);
        }
        // As a browser writes names. reqwest's own `name*=` is forbidden by RFC 7578.
        #[cfg(not(target_family = "wasm"))]
        let form = form.percent_encode_noop();
        Ok(form)
    }
}
