//! An integer that JavaScript cannot round.

use std::borrow::Cow;
use std::fmt::Display;
use std::str::FromStr;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use serde_json::json;

use crate::model::{SIGNED, UNSIGNED};

/// An integer that travels as a string, so that TypeScript gets its full range.
///
/// A `range` on its field holds for the integer.
///
/// ```
/// use callspec::IntString;
///
/// let json = serde_json::to_string(&IntString(9_007_199_254_740_993_u64)).unwrap();
/// assert_eq!(json, r#""9007199254740993""#);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct IntString<T>(pub T);

impl<T: Display> Serialize for IntString<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0)
    }
}

impl<'de, T: FromStr> Deserialize<'de> for IntString<T> {
    /// Takes only the plain way to write an integer, so that two keys of a map cannot become one.
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        let digits = text.strip_prefix('-').unwrap_or(&text);
        let is_plain = text == "0" || digits.starts_with(|first| ('1'..='9').contains(&first));
        text.parse().ok().filter(|_| is_plain).map(Self).ok_or_else(|| {
            let pattern = if "-1".parse::<T>().is_ok() { SIGNED } else { UNSIGNED };
            de::Error::custom(refusal_of_int_string(pattern))
        })
    }
}

/// The words in which an [`IntString`] with this pattern refuses text.
pub(crate) fn refusal_of_int_string(pattern: &str) -> &'static str {
    match pattern {
        SIGNED => "must be a whole number in plain digits, and in range",
        _ => "must be a whole number in plain digits, not negative, and in range",
    }
}

/// Whether this is the pattern of an [`IntString`], or of integer keys.
pub(crate) fn is_int_string(pattern: &str) -> bool {
    pattern == UNSIGNED || pattern == SIGNED
}

fn digits(generator: &SchemaGenerator, pattern: &str, format: &str) -> Schema {
    let mut schema = json_schema!({ "type": "string", "pattern": pattern, "x-integer": format });
    if generator.contract().is_deserialize() {
        // This is still only a string, but schemars keeps a `range` only if `type` names a number.
        schema.insert("type".to_owned(), json!(["string", "integer"]));
        schema.insert("not".to_owned(), json!({ "type": "integer" }));
    }
    schema
}

macro_rules! schema {
    ($pattern:ident for $($type:ty: $format:literal),*) => {
        $(impl JsonSchema for IntString<$type> {
            fn inline_schema() -> bool {
                true
            }

            fn schema_name() -> Cow<'static, str> {
                concat!("IntString_", stringify!($type)).into()
            }

            fn json_schema(generator: &mut SchemaGenerator) -> Schema {
                digits(generator, $pattern, $format)
            }
        })*
    };
}

schema!(UNSIGNED for u64: "uint64", u128: "uint128");
schema!(SIGNED for i64: "int64", i128: "int128");
