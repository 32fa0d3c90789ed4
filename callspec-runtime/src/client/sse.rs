//! Server-sent events, by the HTML standard (9.2.6), with a limit on what one event may hold.

use std::mem;

use bytes::{Buf, Bytes};

use crate::text::without_mark;

/// What stands before a blank line.
#[derive(Default)]
pub(super) struct Block {
    pub(super) name: Vec<u8>,
    /// `None` if it has no `data` line, and so is no event.
    pub(super) data: Option<Vec<u8>>,
    pub(super) id: Option<String>,
}

/// An event is over the limit.
pub(super) struct TooLarge;

#[derive(Default)]
pub(super) struct Parser {
    line: Vec<u8>,
    block: Block,
    is_past_first_line: bool,
    /// A CR ends its line at once, as nothing may follow it. An LF that does follow is skipped.
    is_after_cr: bool,
}

impl Parser {
    /// Reads from `bytes` up to the end of the next block, or else all of them.
    pub(super) fn next(
        &mut self,
        bytes: &mut Bytes,
        limit: usize,
    ) -> Result<Option<Block>, TooLarge> {
        while let Some(&first) = bytes.first() {
            if mem::take(&mut self.is_after_cr) && first == b'\n' {
                bytes.advance(1);
                continue;
            }
            let end = bytes.iter().position(|byte| matches!(byte, b'\r' | b'\n'));
            let piece = bytes.split_to(end.unwrap_or(bytes.len()));
            let held = self.line.len() + self.block.data.as_ref().map_or(0, Vec::len);
            if held + piece.len() > limit {
                return Err(TooLarge);
            }
            self.line.extend_from_slice(&piece);
            if end.is_some() {
                self.is_after_cr = bytes.get_u8() == b'\r';
                if let Some(block) = self.end_line() {
                    return Ok(Some(block));
                }
            }
        }
        Ok(None)
    }

    fn end_line(&mut self) -> Option<Block> {
        let is_first = !mem::replace(&mut self.is_past_first_line, true);
        let line = if is_first { without_mark(&self.line) } else { &self.line };
        let is_blank = line.is_empty();
        self.block.add(line);
        self.line.clear();
        is_blank.then(|| mem::take(&mut self.block))
    }
}

impl Block {
    fn add(&mut self, line: &[u8]) {
        let mut halves = line.splitn(2, |byte| *byte == b':');
        let (field, value) = (halves.next().unwrap_or_default(), halves.next().unwrap_or_default());
        let value = value.strip_prefix(b" ").unwrap_or(value);
        match (field, &mut self.data) {
            (b"data", None) => self.data = Some(value.into()),
            (b"data", Some(data)) => {
                data.push(b'\n');
                data.extend_from_slice(value);
            }
            (b"event", _) => self.name = value.into(),
            (b"id", _) if !value.contains(&0) => {
                self.id = Some(String::from_utf8_lossy(value).into());
            }
            _ => {}
        }
    }
}
