//! Numbers, as serde_json would give them to a type.

use std::str::FromStr;
use std::sync::LazyLock;

use serde::de::Visitor;

use super::cursor::Read;
use super::{Cause, Misread};

pub(super) enum Number {
    Unsigned(u64),
    Negative(i64),
    Float(f64),
}

impl Number {
    #[inline]
    pub(super) fn visit<'de, V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        match self {
            Self::Unsigned(number) => visitor.visit_u64(number),
            Self::Negative(number) => visitor.visit_i64(number),
            Self::Float(number) => visitor.visit_f64(number),
        }
    }
}

/// Whether some crate in the build has turned on serde_json's `arbitrary_precision`.
pub(crate) fn keeps_digits() -> bool {
    static IS_ON: LazyLock<bool> = LazyLock::new(|| {
        "1.10".parse::<serde_json::Number>().is_ok_and(|number| number.to_string() == "1.10")
    });
    *IS_ON
}

/// Whether a `serde_json::Number` made from this float would differ from one made from its text.
pub(super) fn is_changed(float: f64, text: &str) -> bool {
    keeps_digits()
        && serde_json::Number::from_f64(float).is_none_or(|number| number.to_string() != text)
}

/// Takes only the plain way to write an integer, so that two keys of a map cannot become one.
pub(super) fn integer<T: FromStr>(text: &str) -> Read<T> {
    let digits = text.strip_prefix('-').unwrap_or(text);
    if text != "0" && !digits.starts_with(|first| ('1'..='9').contains(&first)) {
        return Err(super::de::invalid());
    }
    text.parse().map_err(|_| Misread::new(Cause::OutOfRange))
}
