//! The error of a [`Reader`](super::Reader).

use std::fmt;

use serde::de::{self, Expected, Unexpected};

use super::watch;
use crate::json::path::Step;

/// Why serde did not read a value, and where.
#[derive(Debug)]
pub(crate) struct Misread(Box<Place>);

#[derive(Debug)]
struct Place {
    cause: Cause,
    /// From the value outwards. It ends at the first value that serde has buffered.
    steps: Vec<Step<'static>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Cause {
    /// The text is not JSON, or not what the plan confirms.
    Doubt,
    Missing(&'static str),
    Repeated,
    /// Another kind of value than the type reads. What it reads is spelled out only under a [`watch`].
    Mismatch(String, Found),
    /// An integer that its type cannot hold.
    OutOfRange,
    /// No variant of an untagged enum took the value.
    Unmatched,
    /// None of the keys of a flattened enum is there.
    NoVariant,
    /// The type refused the value, in its own words. They may quote the value.
    Refused(String),
}

/// What a type was given in place of what it reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Found {
    Null,
    Boolean,
    Integer,
    Float,
    Text,
    List,
    Object,
    /// A string that is none of its variants.
    Word,
    /// Too few or too many of anything.
    Length,
    /// What only serde's own code speaks of: a variant of another form, or a key or an item too many.
    Form,
    Other,
}

impl Cause {
    /// Words that are safe to show to anyone.
    pub(crate) fn message(&self) -> &'static str {
        match self {
            Self::Missing(_) => "is required",
            Self::OutOfRange => "is out of range",
            _ => "is not valid",
        }
    }

    /// serde raises some errors of its own as `custom`, and only their words tell them from a
    /// type's. If it changed them, they would count as refusals, and lose no value.
    fn of_text(text: String) -> Self {
        if text.starts_with("data did not match any variant of untagged enum") {
            Self::Unmatched
        } else if text.starts_with("no variant of enum") {
            Self::NoVariant
        } else if matches!(&*text, "u128 is not supported" | "i128 is not supported") {
            Self::Mismatch(text, Found::Form)
        } else {
            Self::Refused(text)
        }
    }

    /// An untagged enum makes many of these, so they are kept cheap.
    fn mismatch(expected: impl fmt::Display, found: Found) -> Self {
        Self::Mismatch(if watch::is_on() { expected.to_string() } else { String::new() }, found)
    }
}

impl Misread {
    pub(crate) fn new(cause: Cause) -> Self {
        watch::note(&cause);
        Self(Box::new(Place { cause, steps: Vec::new() }))
    }

    pub(crate) fn cause(&self) -> &Cause {
        &self.0.cause
    }

    /// The way from the root to the value.
    pub(crate) fn steps(&self) -> impl Iterator<Item = &Step<'static>> {
        self.0.steps.iter().rev()
    }

    #[cold]
    pub(super) fn under_key(mut self, key: &str) -> Self {
        self.0.steps.push(Step::Key(key.to_owned().into()));
        self
    }

    #[cold]
    pub(super) fn under_index(mut self, index: usize) -> Self {
        self.0.steps.push(Step::Index(index));
        self
    }
}

/// Whether this is how serde says that it expected one of Rust's integers.
pub(crate) fn is_integer_type(expected: &str) -> bool {
    let bits = expected.trim_start_matches("a nonzero ").strip_prefix(['u', 'i']);
    matches!(bits, Some("8" | "16" | "32" | "64" | "128" | "size"))
}

impl de::Error for Misread {
    fn custom<T: fmt::Display>(text: T) -> Self {
        Self::new(Cause::of_text(text.to_string()))
    }

    fn invalid_type(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        let found = match found {
            Unexpected::Unit | Unexpected::Option => Found::Null,
            Unexpected::Bool(_) => Found::Boolean,
            Unexpected::Unsigned(_) | Unexpected::Signed(_) => Found::Integer,
            Unexpected::Float(_) => Found::Float,
            Unexpected::Char(_) | Unexpected::Str(_) | Unexpected::Bytes(_) => Found::Text,
            Unexpected::Seq => Found::List,
            Unexpected::Map => Found::Object,
            Unexpected::Other(_) => Found::Other,
            _ => Found::Form,
        };
        Self::new(Cause::mismatch(expected, found))
    }

    fn invalid_value(_: Unexpected<'_>, expected: &dyn Expected) -> Self {
        let expected = expected.to_string();
        Self::new(if is_integer_type(&expected) {
            Cause::OutOfRange
        } else {
            Cause::Refused(format!("must be {expected}"))
        })
    }

    fn invalid_length(_: usize, expected: &dyn Expected) -> Self {
        let expected = expected.to_string();
        let is_left_over = expected.ends_with(" in sequence") || expected.ends_with(" in map");
        Self::new(Cause::Mismatch(expected, if is_left_over { Found::Form } else { Found::Length }))
    }

    fn unknown_variant(_: &str, variants: &'static [&'static str]) -> Self {
        Self::new(Cause::mismatch(format_args!("{variants:?}"), Found::Word))
    }

    fn unknown_field(_: &str, _: &'static [&'static str]) -> Self {
        Self::new(Cause::mismatch("a known field", Found::Form))
    }

    fn missing_field(field: &'static str) -> Self {
        let mut misread = Self::new(Cause::Missing(field));
        misread.0.steps = vec![Step::Key(field.into())];
        misread
    }

    fn duplicate_field(_: &'static str) -> Self {
        Self::new(Cause::Repeated)
    }
}

impl fmt::Display for Misread {
    /// A type that wraps this in an error of its own passes on the words of the type inside it.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.cause() {
            Cause::Refused(text) => f.write_str(text),
            cause => f.write_str(cause.message()),
        }
    }
}

impl std::error::Error for Misread {}
