//! An integer that JavaScript cannot round.

use std::borrow::Cow;
use std::fmt::Display;
use std::str::FromStr;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// The one way to write each integer.
pub(crate) const UNSIGNED: &str = "^(0|[1-9][0-9]*)$";
pub(crate) const SIGNED: &str = "^(0|-?[1-9][0-9]*)$";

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

macro_rules! schema {
    ($pattern:ident for $($type:ty),*) => {
        $(impl JsonSchema for IntString<$type> {
            fn inline_schema() -> bool {
                true
            }

            fn schema_name() -> Cow<'static, str> {
                concat!("IntString_", stringify!($type)).into()
            }

            fn json_schema(_: &mut SchemaGenerator) -> Schema {
                json_schema!({ "type": "string", "pattern": $pattern })
            }
        })*
    };
}

schema!(UNSIGNED for u64, u128);
schema!(SIGNED for i64, i128);
