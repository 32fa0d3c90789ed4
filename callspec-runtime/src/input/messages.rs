//! The words beside a form field. None of them repeats the submitted value or names a Rust type.

use serde_json::Value;

use crate::text;

pub(super) const INVALID: &str = "is not valid";
pub(super) const NOT_UTF_8: &str = "must be UTF-8 text";
pub(super) const REQUIRED: &str = "is required";
pub(super) const UNKNOWN: &str = "is not a known field";
pub(super) const NO_ALTERNATIVE: &str = "does not match any of the allowed forms";
pub(super) const NOT_WHOLE: &str = "must be a whole number, written without a fraction or exponent";
pub(super) const OUT_OF_RANGE: &str = "is out of range";

/// A message that lists choices or quotes a pattern is cut off at this many bytes.
const MAX_MESSAGE: usize = 256;

pub(super) fn malformed(error: &serde_json::Error) -> String {
    if error.to_string().starts_with("recursion limit") {
        "must be nested at most 127 levels deep".to_owned()
    } else {
        // A syntax error says where and what, and quotes nothing.
        format!("must be valid JSON: {error}")
    }
}

/// For a value that has none of these JSON types.
pub(super) fn wrong_type<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let nouns: Vec<&str> = names
        .into_iter()
        .filter_map(|name| match name {
            "string" => Some("a string"),
            "integer" => Some("a whole number"),
            "number" => Some("a number"),
            "boolean" => Some("true or false"),
            "array" => Some("a list"),
            "object" => Some("an object"),
            _ => None,
        })
        .collect();
    if nouns.is_empty() {
        "must be null".to_owned()
    } else {
        format!("must be {}", nouns.join(" or "))
    }
}

pub(super) fn one_of<'a>(choices: impl IntoIterator<Item = &'a Value>) -> String {
    let choices: Vec<String> =
        choices.into_iter().filter(|choice| !choice.is_null()).map(Value::to_string).collect();
    shorten(match choices.as_slice() {
        [] => "must be null".to_owned(),
        [only] => format!("must be {only}"),
        _ => format!("must be one of {}", choices.join(", ")),
    })
}

/// For a value that breaks this keyword. `None` if the keyword is no rule by itself.
pub(super) fn rule(keyword: &str, limit: &Value) -> Option<String> {
    let count = |noun: &str| format!("{limit} {noun}{}", if *limit == 1 { "" } else { "s" });
    Some(match keyword {
        "const" => one_of([limit]),
        "enum" => one_of(limit.as_array()?),
        "minLength" | "minItems" | "minProperties" if *limit == 1 => "must not be empty".to_owned(),
        "minLength" => format!("must be at least {}", count("character")),
        "maxLength" => format!("must be at most {}", count("character")),
        "minItems" => format!("must have at least {}", count("item")),
        "maxItems" => format!("must have at most {}", count("item")),
        "minProperties" => format!("must have at least {}", count("key")),
        "maxProperties" => format!("must have at most {}", count("key")),
        "uniqueItems" => "must not repeat an item".to_owned(),
        "minimum" => format!("must be at least {}", number(limit)),
        "maximum" => format!("must be at most {}", number(limit)),
        "exclusiveMinimum" => format!("must be more than {}", number(limit)),
        "exclusiveMaximum" => format!("must be less than {}", number(limit)),
        "multipleOf" => format!("must be a multiple of {}", number(limit)),
        "pattern" => shorten(format!("must match the pattern {}", limit.as_str()?)),
        "format" => format!("must be {}", format(limit.as_str()?)?),
        "propertyNames" => "has a key that is not allowed".to_owned(),
        "dependentRequired" => "lacks a field that another one needs".to_owned(),
        "not" => "is not allowed".to_owned(),
        _ => return None,
    })
}

fn number(limit: &Value) -> String {
    limit.to_string().trim_end_matches(".0").to_owned()
}

fn format(name: &str) -> Option<&'static str> {
    Some(match name {
        "email" | "idn-email" => "an email address",
        "uuid" => "a UUID",
        "uri" | "iri" => "a URL",
        "date" => "a date, as YYYY-MM-DD",
        "time" => "a time with an offset, as HH:MM:SSZ",
        "date-time" => "a date and time with an offset, as YYYY-MM-DDTHH:MM:SSZ",
        "duration" => "an ISO 8601 duration",
        "hostname" | "idn-hostname" => "a host name",
        "ip" => "an IP address",
        "ipv4" => "an IPv4 address",
        "ipv6" => "an IPv6 address",
        // These only tell a number's width, which its bounds enforce.
        "float" | "double" => return None,
        _ if name.trim_start_matches('u').starts_with("int") => return None,
        _ => "in the expected format",
    })
}

fn shorten(message: String) -> String {
    text::shorten(message, MAX_MESSAGE)
}
