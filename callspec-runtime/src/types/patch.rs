//! A field that tells "leave it" from "clear it".

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Deserializer, Serialize, Serializer, ser};

/// A field of an update, which tells a missing key from `null` from a value.
///
/// ```
/// use callspec::Patch;
///
/// #[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
/// struct ProfileUpdate {
///     #[serde(default, skip_serializing_if = "Patch::is_keep")]
///     nickname: Patch<String>,
/// }
///
/// let read = |json| serde_json::from_str::<ProfileUpdate>(json).unwrap().nickname;
/// assert_eq!(read("{}"), Patch::Keep);
/// assert_eq!(read(r#"{"nickname":null}"#), Patch::Clear);
/// assert_eq!(read(r#"{"nickname":"Al"}"#), Patch::Set("Al".to_owned()));
/// ```
///
/// Forgetting either attribute never turns `Keep` into `Clear`. Without `default` the key is
/// required, and without `skip_serializing_if` a `Keep` fails to serialize.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Patch<T> {
    /// The key was left out.
    #[default]
    Keep,
    /// The key was `null`.
    Clear,
    /// The key had a value.
    Set(T),
}

impl<T> Patch<T> {
    /// Whether the key was left out.
    pub fn is_keep(&self) -> bool {
        matches!(self, Self::Keep)
    }

    /// Changes `target` as the caller asked.
    pub fn apply(self, target: &mut Option<T>) {
        match self {
            Self::Keep => {}
            Self::Clear => *target = None,
            Self::Set(value) => *target = Some(value),
        }
    }
}

impl<T: Serialize> Serialize for Patch<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Keep => Err(ser::Error::custom(
                "a `Patch` field needs `#[serde(skip_serializing_if = \"Patch::is_keep\")]`",
            )),
            Self::Clear => serializer.serialize_none(),
            Self::Set(value) => serializer.serialize_some(value),
        }
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Patch<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        /// serde reads a missing key as `None` for an `Option`, but not through a newtype.
        #[derive(Deserialize)]
        struct Present<T>(Option<T>);

        Ok(Present::deserialize(deserializer)?.0.map_or(Self::Clear, Self::Set))
    }
}

impl<T: JsonSchema> JsonSchema for Patch<T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        Option::<T>::schema_name()
    }

    fn schema_id() -> Cow<'static, str> {
        Option::<T>::schema_id()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let mut schema = Option::<T>::json_schema(generator);
        // Tells a generator of clients that a missing key is not `null`.
        schema.insert("x-patch".to_owned(), true.into());
        schema
    }
}
