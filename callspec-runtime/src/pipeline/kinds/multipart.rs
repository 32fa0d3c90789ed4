//! Receiving `multipart/form-data` in flat memory.
//!
//! Left to itself, multer takes every chunk that is ready, and holds a part's headers however long
//! they grow. So it is fed by hand, one chunk at a time, and only when it can do nothing without one.

use std::convert::Infallible;
use std::future::poll_fn;
use std::pin::pin;
use std::sync::{Arc, Mutex};
use std::task::Poll;

use axum::body::Body;
use bytes::Bytes;
use futures_util::{FutureExt, stream};
use http::header::CONTENT_TYPE;
use http::{HeaderMap, StatusCode};
use multer::{Field, Multipart};

use super::spool::{IN_MEMORY, Spool, Spooled};
use super::upload::Upload;
use crate::failure::Internal;
use crate::pipeline::body::{Chunks, wrong_type};
use crate::pipeline::intake::Received;
use crate::pipeline::{Intake, Stop, lock};
use crate::route::{FileCount, FilePart};
use crate::text::plain_name;

/// The part that has the JSON.
const INPUT: &str = "input";

const MAX_PARTS: usize = 256;

/// The most that may come before a part's content.
const MAX_FRAMING: usize = 16 * 1024;

/// An upload may take any time, as long as each piece of this size comes within `body_timeout`.
const PROGRESS: usize = 1024;

pub(in crate::pipeline) async fn receive(
    headers: &HeaderMap,
    body: &mut Body,
    intake: &Intake,
) -> Result<Received, Stop> {
    let media_type = headers.get(CONTENT_TYPE).and_then(|header| header.to_str().ok());
    let boundary = media_type.and_then(|media_type| multer::parse_boundary(media_type).ok());
    let boundary = boundary.ok_or_else(|| wrong_type("multipart/form-data, with a boundary"))?;
    let (mut feeder, mut parts) = Feeder::new(Chunks::new(headers, body, intake.limits)?, boundary);

    let (mut received, mut json, mut count) = (Received::default(), None, 0);
    while let Some(mut part) = feeder.drive(parts.next_field()).await? {
        count += 1;
        if count > MAX_PARTS {
            return Err(too_much(format!("must have at most {MAX_PARTS} parts")));
        }
        let name = part.name().unwrap_or_default().to_owned();
        if name == INPUT {
            if json.replace(feeder.json(&mut part, intake.json_limit()).await?).is_some() {
                received.blame(INPUT, "must be sent once");
            }
        } else if let Some(wanted) = intake.def.files.iter().find(|wanted| wanted.name == name) {
            // Many small files must not add up in memory.
            let held = received.files.iter().map(|(_, file)| file.length_in_memory()).sum();
            let folder = intake.settings.upload_dir.as_deref();
            let spool = Spool::new(folder, (4 * IN_MEMORY).saturating_sub(held).min(IN_MEMORY));
            received.files.extend(feeder.file(&mut part, spool).await?.map(|it| (wanted.name, it)));
        } else {
            received.blame(&name, "is not a known part");
            while feeder.drive(part.chunk()).await?.is_some() {}
        }
    }
    feeder.skip_epilogue().await?;
    for wanted in intake.def.files {
        check_count(*wanted, &mut received);
    }
    Ok(Received { json: json.unwrap_or_default(), ..received })
}

fn check_count(wanted: FilePart, received: &mut Received) {
    match (wanted.count, received.files.iter().filter(|(name, _)| *name == wanted.name).count()) {
        (FileCount::One, 0) => received.blame(wanted.name, "is required"),
        (FileCount::One | FileCount::Optional, 2..) => {
            received.blame(wanted.name, "must be one file")
        }
        _ => {}
    }
}

impl Upload {
    fn length_in_memory(&self) -> usize {
        match &self.content {
            Spooled::Memory(bytes) => bytes.len(),
            Spooled::Disk(_) => 0,
        }
    }
}

struct Feeder<'a> {
    chunks: Chunks<'a>,
    /// What multer finds when it looks: nothing yet, a chunk, or the end.
    slot: Arc<Mutex<Poll<Option<Bytes>>>>,
    since_progress: usize,
}

impl<'a> Feeder<'a> {
    fn new(chunks: Chunks<'a>, boundary: String) -> (Self, Multipart<'static>) {
        let slot = Arc::new(Mutex::new(Poll::Pending));
        let shared = Arc::clone(&slot);
        let fed = stream::poll_fn(move |_| {
            let found: Poll<Option<Bytes>> = std::mem::replace(&mut lock(&shared), Poll::Pending);
            found.map(|chunk| chunk.map(Ok::<_, Infallible>))
        });
        (Self { chunks, slot, since_progress: 0 }, Multipart::new(fed, boundary))
    }

    /// Feeds multer until `step` is done. Content ends a step at once, so all before it is framing.
    async fn drive<T>(&mut self, step: impl Future<Output = multer::Result<T>>) -> Result<T, Stop> {
        let (mut step, mut fed, mut has_ended) = (pin!(step), 0, false);
        loop {
            match step.as_mut().now_or_never() {
                Some(Ok(done)) => return Ok(done),
                None if fed > MAX_FRAMING => return Err(too_much_framing()),
                None if !has_ended => {}
                _ => {
                    let message = "must be well-formed multipart/form-data";
                    return Err(Stop::bad_body(StatusCode::BAD_REQUEST, message));
                }
            }
            let chunk = self.next_chunk().await?;
            (fed, has_ended) = (fed + chunk.as_ref().map_or(0, Bytes::len), chunk.is_none());
            *lock(&self.slot) = Poll::Ready(chunk);
        }
    }

    async fn next_chunk(&mut self) -> Result<Option<Bytes>, Stop> {
        let chunk = poll_fn(|cx| self.chunks.poll_next(cx)).await?;
        self.since_progress += chunk.as_ref().map_or(0, Bytes::len);
        if self.since_progress >= PROGRESS {
            self.since_progress = 0;
            self.chunks.restart_clock();
        }
        Ok(chunk)
    }

    async fn json(&mut self, part: &mut Field<'_>, limit: usize) -> Result<Bytes, Stop> {
        let mut json = Vec::new();
        while let Some(chunk) = self.drive(part.chunk()).await? {
            if json.len() + chunk.len() > limit {
                return Err(too_much(format!("must have at most {limit} bytes in `{INPUT}`")));
            }
            json.extend_from_slice(&chunk);
        }
        Ok(json.into())
    }

    /// `None` for the part that a browser sends for a file input in which nothing was chosen.
    async fn file(
        &mut self,
        part: &mut Field<'_>,
        mut spool: Spool,
    ) -> Result<Option<Upload>, Stop> {
        while let Some(chunk) = self.drive(part.chunk()).await? {
            spool.write(chunk).await.map_err(unwritable)?;
        }
        if spool.length == 0 && part.file_name() == Some("") {
            return Ok(None);
        }
        // This is how browsers and curl escape a name.
        let unescaped =
            |name: &str| name.replace("%22", "\"").replace("%0D", "").replace("%0A", "");
        Ok(Some(Upload {
            name: part.file_name().and_then(|name| plain_name(&unescaped(name))),
            content_type: part.content_type().map(|it| it.essence_str().to_owned()),
            length: spool.length,
            content: spool.finish().await.map_err(unwritable)?,
        }))
    }

    /// Reads the body to its end, so that the connection can take another request.
    async fn skip_epilogue(&mut self) -> Result<(), Stop> {
        let mut skipped = 0;
        while let Some(chunk) = self.next_chunk().await? {
            skipped += chunk.len();
            if skipped > MAX_FRAMING {
                return Err(too_much_framing());
            }
        }
        Ok(())
    }
}

fn too_much_framing() -> Stop {
    too_much(format!("must have at most {MAX_FRAMING} bytes between the contents of its parts"))
}

fn too_much(message: String) -> Stop {
    Stop::bad_body(StatusCode::PAYLOAD_TOO_LARGE, message)
}

fn unwritable(error: std::io::Error) -> Stop {
    let cause = anyhow::Error::new(error).context("an upload cannot be written to disk");
    Stop::Failed(Internal::unplaced(cause))
}
