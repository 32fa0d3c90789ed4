//! The words beside a form field. None of them repeats the submitted value or names a Rust type.

use std::cmp::Ordering;

use serde_json::{Number, Value};

use crate::model::{Bound, Kind};
use crate::schema::INPUT_DECIMAL;
use crate::text;
use crate::types::is_int_string;

pub(in crate::input) const INVALID: &str = "is not valid";
pub(in crate::input) const NOT_UTF_8: &str = "must be UTF-8 text";
pub(in crate::input) const BROKEN_STRING: &str =
    "must not hold half of a character (a lone surrogate)";
pub(in crate::input) const REQUIRED: &str = "is required";
pub(in crate::input) const UNKNOWN: &str = "is not a known field";
pub(in crate::input) const NOT_ALLOWED: &str = "is not allowed";
pub(in crate::input) const NO_ALTERNATIVE: &str = "does not match any of the allowed forms";
pub(in crate::input) const SEVERAL_ALTERNATIVES: &str =
    "matches several of the allowed forms, and must match only one";
pub(in crate::input) const NOT_WHOLE: &str = "must be a whole number";
pub(in crate::input) const REPEATED_ITEM: &str = "must not repeat an item";
pub(in crate::input) const TOO_COSTLY: &str = "is too deeply nested for its type";

/// The verb and the noun for a size.
pub(in crate::input) type Counted = (&'static str, &'static str);

pub(in crate::input) const CHARACTERS: Counted = ("be", "character");
pub(in crate::input) const ITEMS: Counted = ("have", "item");
pub(in crate::input) const KEYS: Counted = ("have", "key");

/// A message that lists choices or quotes a pattern is cut off at this many bytes.
pub(in crate::input) const MAX_MESSAGE: usize = 256;

pub(in crate::input) fn malformed(error: &serde_json::Error) -> String {
    if error.to_string().starts_with("recursion limit") {
        "must be nested at most 127 levels deep".to_owned()
    } else {
        // A syntax error says where and what, and quotes nothing.
        format!("must be valid JSON: {error}")
    }
}

/// For a value that is of none of these kinds.
pub(in crate::input) fn wrong_type<'a>(kinds: impl IntoIterator<Item = &'a Kind>) -> String {
    let noun = |kind: &Kind| match kind {
        Kind::Boolean | Kind::Literal(Value::Bool(_)) => Some((0, "true or false")),
        Kind::Number(numeric) if numeric.integer => Some((1, "a whole number")),
        Kind::Number(_) | Kind::Literal(Value::Number(_)) => Some((2, "a number")),
        Kind::String(_) | Kind::Literal(_) => Some((3, "a string")),
        Kind::Array(_) => Some((4, "a list")),
        Kind::Object(_) => Some((5, "an object")),
        _ => None,
    };
    let nouns: std::collections::BTreeMap<u8, &str> = kinds.into_iter().filter_map(noun).collect();
    if nouns.is_empty() {
        "must be null".to_owned()
    } else {
        format!("must be {}", Vec::from_iter(nouns.into_values()).join(" or "))
    }
}

pub(in crate::input) fn one_of<'a>(choices: impl IntoIterator<Item = &'a Value>) -> String {
    let mut choices: Vec<String> = choices.into_iter().map(Value::to_string).collect();
    choices.dedup();
    shorten(match choices.as_slice() {
        [only] => format!("must be {only}"),
        _ => format!("must be one of {}", choices.join(", ")),
    })
}

pub(in crate::input) fn too_few(min: u64, (verb, noun): Counted) -> String {
    match min {
        1 => "must not be empty".to_owned(),
        _ => format!("must {verb} at least {min} {noun}s"),
    }
}

pub(in crate::input) fn too_many(max: u64, (verb, noun): Counted) -> String {
    format!("must {verb} at most {max} {noun}{}", if max == 1 { "" } else { "s" })
}

/// For a number that is on this `side` of a bound.
pub(in crate::input) fn beyond(bound: &Bound, side: Ordering) -> String {
    let relation = match (side.is_lt(), bound.exclusive) {
        (true, false) => "at least",
        (true, true) => "more than",
        (false, false) => "at most",
        (false, true) => "less than",
    };
    ["must be ", relation, " ", &number(&bound.value)].concat()
}

pub(in crate::input) fn not_a_multiple(step: &Number) -> String {
    format!("must be a multiple of {}", number(step))
}

fn number(limit: &Number) -> String {
    let mut text = limit.to_string();
    text.truncate(text.trim_end_matches(".0").len());
    text
}

pub(in crate::input) fn pattern(pattern: &str) -> String {
    match pattern {
        INPUT_DECIMAL => "must be a decimal number, such as 12.50".to_owned(),
        _ if is_int_string(pattern) => "must be a whole number in plain digits".to_owned(),
        _ => shorten(format!("must match the pattern {pattern}")),
    }
}

pub(in crate::input) fn format(name: &str) -> String {
    let wanted = match name {
        "email" | "idn-email" => "an email address",
        "uuid" => "a UUID",
        "uri" | "iri" => "a URL",
        "date" => "a date, as YYYY-MM-DD",
        "time" => "a time with an offset, as HH:MM:SSZ",
        "date-time" => "a date and time with an offset, as YYYY-MM-DDTHH:MM:SSZ",
        "partial-time" => "a time, as HH:MM:SS",
        "partial-date-time" => "a date and time with no offset, as YYYY-MM-DDTHH:MM:SS",
        "duration" => "an ISO 8601 duration",
        "hostname" | "idn-hostname" => "a host name",
        "ip" => "an IP address",
        "ipv4" => "an IPv4 address",
        "ipv6" => "an IPv6 address",
        _ => "in the expected format",
    };
    ["must be ", wanted].concat()
}

fn shorten(message: String) -> String {
    text::shorten(message, MAX_MESSAGE)
}
