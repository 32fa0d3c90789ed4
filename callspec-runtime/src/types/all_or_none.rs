//! A flattened group of fields that is there as a whole or not at all.

use std::borrow::Cow;
use std::cell::Cell;
use std::fmt;
use std::marker::PhantomData;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::de::value::MapAccessDeserializer;
use serde::de::{self, DeserializeSeed, IntoDeserializer, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, forward_to_deserialize_any};
use serde_json::{Value, json};

/// Stands in for the `Option` of a flattened struct, and is `None` only if none of its keys is there.
///
/// serde makes a flattened `Option` `None` whenever it cannot read it. Routes guard against that,
/// and `mount` asks for this type where they cannot. `T` must be a struct with no flattened field.
///
/// ```
/// use callspec::AllOrNone;
///
/// #[derive(serde::Deserialize, schemars::JsonSchema)]
/// struct Payment {
///     #[serde(flatten)]
///     cap: AllOrNone<Cap>,
/// }
///
/// #[derive(serde::Deserialize, schemars::JsonSchema)]
/// struct Cap {
///     cents: u32,
///     currency: String,
/// }
///
/// let read = |json| serde_json::from_str::<Payment>(json).map(|payment| payment.cap.0);
/// assert!(read("{}").unwrap().is_none());
/// assert_eq!(read(r#"{"cents":5,"currency":"EUR"}"#).unwrap().unwrap().cents, 5);
/// assert!(read(r#"{"cents":5}"#).is_err());
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(transparent)]
pub struct AllOrNone<T>(pub Option<T>);

impl<T> Default for AllOrNone<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for AllOrNone<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let fields = Cell::new(None);
        drop(T::deserialize(FieldNames(&fields)));
        let Some(fields) = fields.get() else {
            return Err(de::Error::invalid_type(de::Unexpected::Map, &PLAIN_STRUCT));
        };
        // A flattened struct is shown only the keys that it asks for.
        deserializer.deserialize_struct("AllOrNone", fields, Group(PhantomData))
    }
}

/// What an `AllOrNone` expects when its `T` is anything else.
pub(crate) const PLAIN_STRUCT: &str = "a struct with no flattened field inside `AllOrNone`";

/// Notes the fields that a struct asks for, and gives it nothing.
struct FieldNames<'a>(&'a Cell<Option<&'static [&'static str]>>);

impl<'de> Deserializer<'de> for FieldNames<'_> {
    type Error = de::value::Error;

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Self::Error> {
        Err(de::Error::custom(""))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Self::Error> {
        self.0.set(Some(fields));
        self.deserialize_any(visitor)
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit
        unit_struct newtype_struct seq tuple tuple_struct map enum identifier ignored_any
    }
}

struct Group<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for Group<T> {
    type Value = AllOrNone<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("struct AllOrNone")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let Some(first) = map.next_key()? else { return Ok(AllOrNone(None)) };
        let whole = MapAccessDeserializer::new(Resumed { first: Some(first), map });
        T::deserialize(whole).map(|group| AllOrNone(Some(group)))
    }
}

/// A map whose first key has been looked at.
struct Resumed<A> {
    first: Option<String>,
    map: A,
}

impl<'de, A: MapAccess<'de>> MapAccess<'de> for Resumed<A> {
    type Error = A::Error;

    fn next_key_seed<K: DeserializeSeed<'de>>(
        &mut self,
        seed: K,
    ) -> Result<Option<K::Value>, A::Error> {
        match self.first.take() {
            Some(key) => seed.deserialize(key.into_deserializer()).map(Some),
            None => self.map.next_key_seed(seed),
        }
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, A::Error> {
        self.map.next_value_seed(seed)
    }
}

impl<T: JsonSchema> JsonSchema for AllOrNone<T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        format!("AllOrNone_{}", T::schema_name()).into()
    }

    fn schema_id() -> Cow<'static, str> {
        format!("AllOrNone<{}>", T::schema_id()).into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let mut schema = T::json_schema(generator);
        let Some(Value::Array(required)) = schema.remove("required") else { return schema };
        let names = schema.get("properties").and_then(Value::as_object).into_iter().flatten();
        let others = |name: &str| Vec::from_iter(required.iter().filter(|it| *it != name).cloned());
        let needs: Value = names.map(|(name, _)| (name, others(name))).collect();
        // Of the keywords of two flattened structs, schemars keeps both only for `allOf`.
        schema.insert("allOf".to_owned(), json!([{ "dependentRequired": needs }]));
        schema
    }
}
