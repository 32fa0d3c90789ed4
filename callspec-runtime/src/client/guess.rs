//! Finding a code in what a proxy, or anything else that knows no envelope, has answered.

use http::StatusCode;

use crate::code::{self, BY_PHRASE, BY_STATUS};
use crate::failure::ErrorCode;

/// By an exact phrase, then by the status, then by a loose match. `known` includes the builtins.
pub(super) fn code(
    status: StatusCode,
    text: &str,
    known: &mut dyn Iterator<Item = &'static ErrorCode>,
) -> Option<&'static str> {
    let phrase = fold(&without_tags(text));
    let exact = BY_PHRASE.iter().find(|(words, _)| *words == phrase).map(|(_, code)| *code);
    let by_status = || BY_STATUS.iter().find(|(own, _)| status == *own).map(|(_, code)| *code);
    exact.or_else(by_status).or_else(|| {
        let loose = squeeze(&phrase);
        let codes =
            known.filter(|known| can_be_guessed(known)).map(|known| (known.code, known.code));
        let mut spellings = BY_PHRASE.into_iter().chain(codes);
        spellings.find(|(spelling, _)| squeeze(spelling) == loose).map(|(_, code)| code)
    })
}

/// A guess has no data to give. And `INTERNAL_ERROR` promises that the server recorded a cause.
fn can_be_guessed(known: &ErrorCode) -> bool {
    !known.data.is_required()
        && !matches!(known.code, code::VALIDATION_ERROR | code::INTERNAL_ERROR)
}

/// Puts a space for each `<..>` that has no other bracket inside.
fn without_tags(text: &str) -> String {
    let mut pieces = text.split('<');
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        plain.extend(piece.split_once('>').map_or(["<", piece], |(_, rest)| [" ", rest]));
    }
    plain
}

/// In lower case, with one space between words.
fn fold(text: &str) -> String {
    // White space is what JavaScript's `\s` matches, so that both clients see the same words.
    let is_space = |c: char| c == '\u{FEFF}' || c.is_whitespace() && c != '\u{85}';
    let mut folded = String::new();
    for word in text.split(is_space).filter(|word| !word.is_empty()) {
        folded.extend([if folded.is_empty() { "" } else { " " }, word]);
    }
    folded.to_lowercase()
}

fn squeeze(text: &str) -> String {
    text.replace([' ', '_', '-'], "").to_lowercase()
}
