//! Byte-order marks, UTF-8, shortening and file names.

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

/// The last part of a path of any system, at a length that file systems take. `None` if that is not
/// a name.
pub(crate) fn plain_name(given: &str) -> Option<String> {
    // With these marks, `exe.txt` can be made to show as `txt.exe`.
    let turns_text = |c: char| matches!(c, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
    let name =
        given.rsplit(['/', '\\']).next()?.replace(|c: char| c.is_control() || turns_text(c), "");
    // On Windows, `C:x` names another drive.
    let name = if cfg!(windows) { name.replace(':', "_") } else { name };
    let name = name.trim();
    let name = &name[name.ceil_char_boundary(name.len().saturating_sub(255))..];
    name.contains(|c| c != '.').then(|| name.to_owned())
}
