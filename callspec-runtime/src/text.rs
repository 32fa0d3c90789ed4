//! Text as it comes from people, and as it goes back to them.

/// A body or a file without its byte-order mark.
pub(crate) fn without_mark(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(bytes)
}

/// The text of a body, if it is UTF-8.
pub(crate) fn of_body(bytes: &[u8]) -> Option<&str> {
    simdutf8::basic::from_utf8(without_mark(bytes)).ok()
}

/// Cuts text that is over `max` bytes, and ends it with an ellipsis.
pub(crate) fn shorten(mut text: String, max: usize) -> String {
    if text.len() > max {
        text.truncate(text.floor_char_boundary(max - '…'.len_utf8()));
        text.push('…');
    }
    text
}
