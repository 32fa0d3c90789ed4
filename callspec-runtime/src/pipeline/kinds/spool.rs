//! Bytes on their way in or out, which wait on disk if they are many.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use bytes::Bytes;
use futures_util::stream::BoxStream;
use futures_util::{StreamExt, TryStreamExt, stream};
use tempfile::{NamedTempFile, TempPath};
use tokio::io::AsyncRead;
use tokio_util::io::ReaderStream;

/// Content of up to this size stays in memory. Larger content is written in batches of this size.
pub(super) const IN_MEMORY: usize = 1024 * 1024;

/// Each read from a file is a trip to another thread, so it had better be large.
const READ_SIZE: usize = 256 * 1024;

/// Content that has been received whole. A file is removed when this is dropped.
pub(super) enum Spooled {
    Memory(Bytes),
    Disk(TempPath),
}

impl Spooled {
    pub(super) fn stream(&self) -> BoxStream<'static, io::Result<Bytes>> {
        match self {
            Self::Memory(bytes) => stream::iter([Ok(bytes.clone())]).boxed(),
            Self::Disk(path) => {
                let opened = stream::once(tokio::fs::File::open(path.to_path_buf()));
                opened.map_ok(read).try_flatten().boxed()
            }
        }
    }
}

pub(super) fn read<F: AsyncRead>(file: F) -> ReaderStream<F> {
    ReaderStream::with_capacity(file, READ_SIZE)
}

pub(super) struct Spool {
    folder: PathBuf,
    /// How much may stay in memory.
    room: usize,
    batch: Vec<u8>,
    file: Option<NamedTempFile>,
    pub(super) length: u64,
}

impl Spool {
    pub(super) fn new(folder: Option<&Path>, room: usize) -> Self {
        let folder = folder.map_or_else(std::env::temp_dir, Path::to_owned);
        Self { folder, room, batch: Vec::new(), file: None, length: 0 }
    }

    pub(super) async fn write(&mut self, chunk: Bytes) -> io::Result<()> {
        self.length += chunk.len() as u64;
        if self.batch.len() + chunk.len() > IN_MEMORY {
            return self.flush(chunk).await;
        }
        self.batch.extend_from_slice(&chunk);
        Ok(())
    }

    pub(super) async fn finish(mut self) -> io::Result<Spooled> {
        if self.length > self.room as u64 {
            self.flush(Bytes::new()).await?;
        }
        Ok(match self.file {
            Some(file) => Spooled::Disk(file.into_temp_path()),
            None => Spooled::Memory(self.batch.into()),
        })
    }

    /// The file goes to the other thread and back, so it is removed even if this is dropped meanwhile.
    async fn flush(&mut self, last: Bytes) -> io::Result<()> {
        let (file, folder) = (self.file.take(), self.folder.clone());
        let mut batch = std::mem::take(&mut self.batch);
        let write = move || {
            let create = || tempfile::Builder::new().prefix("callspec-").tempfile_in(folder);
            let mut file = file.map_or_else(create, Ok)?;
            file.write_all(&batch)?;
            file.write_all(&last)?;
            batch.clear();
            io::Result::Ok((Some(file), batch))
        };
        (self.file, self.batch) = tokio::task::spawn_blocking(write).await??;
        Ok(())
    }
}
