//! Text as a person meant it.

use std::borrow::Cow;
use std::fmt;
use std::ops::Deref;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize};

/// A string without white space at its ends. The rules of its field hold for the trimmed text.
///
/// ```
/// use callspec::Trimmed;
///
/// #[derive(serde::Deserialize, schemars::JsonSchema)]
/// struct Guest {
///     // A route refuses "   ", and takes " Al ".
///     #[schemars(length(min = 1, max = 2))]
///     name: Trimmed,
/// }
///
/// let guest: Guest = serde_json::from_str(r#"{"name":" Al "}"#).unwrap();
/// assert_eq!(guest.name, "Al");
/// ```
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(transparent)]
pub struct Trimmed(String);

impl Trimmed {
    /// The text.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl From<&str> for Trimmed {
    fn from(text: &str) -> Self {
        Self(text.trim().to_owned())
    }
}

impl From<String> for Trimmed {
    fn from(text: String) -> Self {
        if text.trim().len() == text.len() { Self(text) } else { text.as_str().into() }
    }
}

impl From<Trimmed> for String {
    fn from(text: Trimmed) -> Self {
        text.0
    }
}

impl Deref for Trimmed {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl AsRef<str> for Trimmed {
    fn as_ref(&self) -> &str {
        &self.0
    }
}

impl PartialEq<&str> for Trimmed {
    fn eq(&self, other: &&str) -> bool {
        self.0 == *other
    }
}

impl fmt::Debug for Trimmed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.0, f)
    }
}

impl fmt::Display for Trimmed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

impl<'de> Deserialize<'de> for Trimmed {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer).map(Self::from)
    }
}

impl JsonSchema for Trimmed {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        "Trimmed".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        if generator.contract().is_deserialize() {
            json_schema!({ "type": "string", "x-trim": true })
        } else {
            String::json_schema(generator)
        }
    }
}
