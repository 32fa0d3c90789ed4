//! A type's own words for a refusal.

use super::messages::{INVALID, MAX_MESSAGE};
use crate::json::read::Cause;
use crate::json::{Content, Node};

/// A shorter value is inside many words by chance, so it counts only as a word of its own.
const SHORT: usize = 3;

/// The message for a refusal of `value`.
pub(super) fn message<'a>(cause: &'a Cause, value: &Node<'_>) -> &'a str {
    match cause {
        Cause::Refused(text) if text.trim().is_empty() || text.len() > MAX_MESSAGE => INVALID,
        Cause::Refused(text) if !quotes(&text.to_lowercase(), value) => text,
        cause => cause.message(),
    }
}

/// Whether lower-case `text` has any string or number of `value` in it, however it is cased,
/// trimmed or escaped.
fn quotes(text: &str, value: &Node<'_>) -> bool {
    match &value.content {
        Content::String(sent) => {
            let sent = sent.trim();
            has(text, sent) || has(text, format!("{sent:?}").trim_matches('"'))
        }
        Content::Number => {
            has(text, value.text)
                || value.text.parse().is_ok_and(|it: f64| has(text, &it.to_string()))
        }
        Content::Confirmed => {
            Node::parse(&format!("[{}]", value.text)).is_ok_and(|run| quotes(text, &run))
        }
        _ => value.children().any(|(_, child)| quotes(text, child)),
    }
}

fn has(text: &str, sent: &str) -> bool {
    let sent = sent.to_lowercase();
    let stands_alone = |start: usize| {
        !text[..start].ends_with(char::is_alphanumeric)
            && !text[start + sent.len()..].starts_with(char::is_alphanumeric)
    };
    !sent.is_empty()
        && text.match_indices(&sent).any(|(start, _)| sent.len() > SHORT || stands_alone(start))
}
