//! The one place where the `jsonschema` crate is set up.

use std::net::IpAddr;
use std::sync::{LazyLock, OnceLock};

use jsonschema::json::{Json, JsonText, JsonTextNode};
use jsonschema::{Draft, PatternCache, PatternOptions, formats};
use serde_json::Value;

pub(super) type Validator = jsonschema::Validator<JsonText>;

/// Routes repeat their patterns, and compiling one is most of the cost of mounting it.
static PATTERNS: LazyLock<PatternCache> = LazyLock::new(PatternCache::new);

pub(super) fn compile(schema: &Value) -> Result<Validator, String> {
    jsonschema::options_for::<JsonText>()
        .with_draft(Draft::Draft202012)
        // Another crate may have turned on the feature that fetches a `$ref`.
        .offline()
        .should_validate_formats(true)
        .with_format("email", is_email)
        .with_format("ip", is_ip)
        // The default engine backtracks, which a crafted body can make take for ever.
        .with_pattern_options(PatternOptions::regex())
        .with_pattern_cache(PATTERNS.clone())
        .build(schema)
        .map_err(|error| {
            let place = error.instance_path().to_string();
            let hint = if place.contains("pattern") {
                "; patterns run in linear time, so they cannot look around or refer back"
            } else {
                ""
            };
            format!("its schema is not usable at `{place}`: {error}{hint}")
        })
}

/// A piece of a schema, compiled when it is first needed.
pub(super) struct Part(Value, OnceLock<Option<Validator>>);

/// Room for [`Part::accepts_text`], which is worth keeping from one text to the next.
pub(super) type Scratch = <JsonText as Json>::StringBuffer;

impl Part {
    pub(super) fn new(schema: Value) -> Self {
        Self(schema, OnceLock::new())
    }

    pub(super) fn accepts(&self, node: JsonTextNode<'_>) -> bool {
        // The whole schema compiled, so its pieces do. If one did not, it would confirm nothing.
        self.1
            .get_or_init(|| compile(&self.0).ok())
            .as_ref()
            .is_some_and(|part| part.is_valid(node))
    }

    pub(super) fn accepts_text(&self, text: &str, scratch: &mut Scratch) -> bool {
        JsonText::with_string_node(scratch, text, |node| self.accepts(node))
    }
}

/// The check that a validator makes for a format, to call on text directly.
pub(super) fn common_format(name: &str) -> Option<fn(&str) -> bool> {
    Some(match name {
        "email" => is_email,
        "ip" => is_ip,
        "uuid" => formats::is_valid_uuid,
        "date" => formats::is_valid_date,
        "date-time" => formats::is_valid_datetime,
        "uri" => formats::is_valid_uri,
        _ => return None,
    })
}

fn is_ip(text: &str) -> bool {
    text.parse::<IpAddr>().is_ok()
}

/// The library's check allocates, and most addresses do not need it. It also lets a display name
/// through, as in `Ann <ann@example.com>`, which JSON Schema does not.
fn is_email(text: &str) -> bool {
    is_plain_email(text)
        || text.contains('@') && !text.trim_end().ends_with('>') && formats::is_valid_email(text)
}

/// Words joined by single marks on both sides, too short to meet any limit on length.
fn is_plain_email(text: &str) -> bool {
    static IN_WORD: [bool; 256] = {
        let (mut table, mut byte) = ([false; 256], 0_u8);
        while byte.is_ascii() {
            table[byte as usize] = byte.is_ascii_alphanumeric();
            byte += 1;
        }
        table
    };
    let (mut word_start, mut in_domain) = (0, false);
    for (at, byte) in text.bytes().enumerate().filter(|(_, byte)| !IN_WORD[usize::from(*byte)]) {
        match byte {
            _ if at == word_start => return false,
            b'.' | b'-' => {}
            b'_' | b'+' | b'@' if !in_domain => in_domain = byte == b'@',
            _ => return false,
        }
        word_start = at + 1;
    }
    in_domain && word_start < text.len() && text.len() < 64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_short_cut_accepts_only_what_the_full_check_does() {
        let mut rng = fastrand::Rng::with_seed(1);
        let pieces = ["a", "Z", "xn", "9", "bcd", ".", "-", "_", "+", "@", "@", " ", "é"];
        let mut plain = 0;
        for _ in 0..200_000 {
            let text: String =
                (0..rng.usize(1..9)).map(|_| pieces[rng.usize(..pieces.len())]).collect();
            if is_plain_email(&text) {
                plain += 1;
                assert!(formats::is_valid_email(&text), "{text}");
            }
        }
        assert!(plain > 1000);
    }
}
