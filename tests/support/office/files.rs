//! Uploads and downloads.

use std::{io, iter};

use axum::body::Bytes;
use callspec::{Download, Failure, Internalize, Upload, define_errors, fail, group, route};
use futures_util::{StreamExt, stream};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::User;

define_errors! {
    /// The file is called `secret`.
    #[error(status = 403)]
    pub struct Classified;
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Note {
    #[serde(default)]
    #[schemars(length(max = 40))]
    pub title: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Attachment {
    pub title: String,
    pub scan: FileFacts,
    pub cover: Option<FileFacts>,
    pub pages: Vec<FileFacts>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct FileFacts {
    pub name: Option<String>,
    pub content_type: Option<String>,
    pub size: u64,
    /// Its first 64 bytes, as text.
    pub start: String,
}

/// Reads the file to its end, so that the size is that of its content.
async fn facts(file: Upload) -> Result<FileFacts, Failure> {
    let (name, content_type) = (file.name().map(Into::into), file.content_type().map(Into::into));
    let (mut pieces, mut size, mut start) = (file.into_stream(), 0, Vec::new());
    while let Some(piece) = pieces.next().await.transpose().internal()? {
        size += piece.len() as u64;
        start.extend(piece.iter().take(64 - start.len()));
    }
    Ok(FileFacts { name, content_type, size, start: String::from_utf8_lossy(&start).into() })
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Export {
    pub name: String,
    pub text: String,
}

/// The letter `x`, in pieces of 64 KiB.
fn filler(pieces: usize) -> impl Iterator<Item = io::Result<Bytes>> {
    iter::repeat_n(Bytes::from(vec![b'x'; 64 << 10]), pieces).map(Ok)
}

#[group(auth = User, tags("files"))]
pub mod routes {
    use super::*;

    /// Attach files to a note
    #[route(body_limit = 3 << 30)]
    pub async fn attach(
        input: Note,
        scan: Upload,
        cover: Option<Upload>,
        pages: Vec<Upload>,
    ) -> Result<Attachment, _> {
        let mut attachment = Attachment {
            title: input.title,
            scan: facts(scan).await?,
            cover: None,
            pages: Vec::new(),
        };
        if let Some(cover) = cover {
            attachment.cover = Some(facts(cover).await?);
        }
        for page in pages {
            attachment.pages.push(facts(page).await?);
        }
        Ok(attachment)
    }

    /// Describe a photo, if there is one
    #[route(auth = none, put = "/photo")]
    pub async fn set_photo(photo: Option<Upload>) -> Result<Option<FileFacts>, _> {
        let Some(photo) = photo else { return Ok(None) };
        Ok(Some(facts(photo).await?))
    }

    /// Get a text back as a file
    #[route(get = "/exports", errors(Classified))]
    pub async fn export(input: Export) -> Result<Download, _> {
        if input.name == "secret" {
            fail!(Classified);
        }
        Ok(Download::bytes(input.text).name(input.name))
    }

    /// Get so many MiB of the letter `x`, with no declared length
    #[route(tags("unruly"))]
    pub async fn export_large(input: u16) -> Result<Download, _> {
        Ok(Download::stream(stream::iter(filler(usize::from(input) * 16))).name("large.txt"))
    }

    /// Get 1 MiB of a file that then fails
    #[route(tags("unruly"))]
    pub async fn export_broken() -> Result<Download, _> {
        let pieces = filler(16).chain([Err(io::Error::other("the disk is gone"))]);
        Ok(Download::stream(stream::iter(pieces)).name("broken.txt"))
    }
}
