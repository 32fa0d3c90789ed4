//! An integer that JavaScript cannot round.

use std::borrow::Cow;
use std::fmt::Display;
use std::str::FromStr;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// The one way to write each integer.
pub(crate) const UNSIGNED: &str = "^(0|[1-9][0-9]*)$";
pub(crate) const SIGNED: &str = "^(0|-?[1-9][0-9]*)$";

/// For a generator with this `definitions_path`, an `IntString` is a number as well. Only then does
/// schemars keep a `range` that is put on one.
pub(crate) const RANGE_PROBE: &str = "/range-probe";

/// An integer that travels as a string, so that TypeScript gets its full range.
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

impl<'de, T: FromStr<Err: Display>> Deserialize<'de> for IntString<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map(Self).map_err(de::Error::custom)
    }
}

fn digits(generator: &SchemaGenerator, pattern: &str) -> Schema {
    if generator.settings().definitions_path == RANGE_PROBE {
        json_schema!({ "type": ["string", "integer"], "pattern": pattern })
    } else {
        json_schema!({ "type": "string", "pattern": pattern })
    }
}

/// Whether this is the schema of an [`IntString`].
pub(crate) fn is_int_string(schema: &serde_json::Map<String, serde_json::Value>) -> bool {
    schema.get("pattern").is_some_and(|pattern| pattern == UNSIGNED || pattern == SIGNED)
}

macro_rules! schema {
    ($pattern:ident for $($type:ty),*) => {
        $(impl JsonSchema for IntString<$type> {
            fn inline_schema() -> bool {
                true
            }

            fn schema_name() -> Cow<'static, str> {
                concat!("IntString_", stringify!($type)).into()
            }

            fn json_schema(generator: &mut SchemaGenerator) -> Schema {
                digits(generator, $pattern)
            }
        })*
    };
}

schema!(UNSIGNED for u64, u128);
schema!(SIGNED for i64, i128);
