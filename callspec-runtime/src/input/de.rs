//! A `Deserializer` over the tokens that the schema was checked against.
//!
//! Parsing the text again with serde_json would be slower, would read a repeated key differently
//! from the check, and would need a second copy of every `Deserialize` to find an error's path.

use std::borrow::Cow;
use std::collections::HashSet;
use std::iter;

use jsonschema::JsonType;
use jsonschema::json::{Array, JsonText, JsonTextNode, Node, NodeIdentity, Object};
use jsonschema_value::LazyInstance;
use serde::de::value::MapDeserializer;
use serde::de::{self, DeserializeSeed, Deserializer, Visitor};
use serde::forward_to_deserialize_any;

use super::messages;
use super::misread::Misread;

type Members<'de> =
    <<JsonTextNode<'de> as Node<'de, JsonText>>::Object as Object<'de, JsonText>>::MembersIter;
type Elements<'de> =
    <<JsonTextNode<'de> as Node<'de, JsonText>>::Array as Array<'de, JsonText>>::ElementsIter;
type Read<T> = Result<T, Misread>;

/// The name by which `serde_json::value::RawValue` asks for a value's text.
const RAW_VALUE: &str = "$serde_json::private::RawValue";

#[derive(Clone, Copy)]
pub(super) struct Reader<'de> {
    node: JsonTextNode<'de>,
    /// Values to replace with one that no type accepts. See [`swallowed`](super::swallowed).
    spoiled: Option<&'de HashSet<NodeIdentity>>,
}

impl<'de> Reader<'de> {
    pub(super) fn new(node: JsonTextNode<'de>) -> Self {
        Self { node, spoiled: None }
    }

    pub(super) fn spoiling(node: JsonTextNode<'de>, spoiled: &'de HashSet<NodeIdentity>) -> Self {
        Self { node, spoiled: Some(spoiled) }
    }

    fn is_spoiled(self) -> bool {
        self.spoiled
            .is_some_and(|spoiled| self.node.identity().is_some_and(|this| spoiled.contains(&this)))
    }

    fn text(self) -> &'de str {
        match self.node.lazy_value() {
            LazyInstance::Deferred { bytes, .. } => str::from_utf8(bytes).unwrap_or_default(),
            LazyInstance::Ready(_) => unreachable!("a node of JSON text keeps its text"),
        }
    }

    fn map(self) -> Read<Map<'de>> {
        let object = self.node.as_object().ok_or_else(invalid)?;
        Ok(Map { members: object.members(), key: Cow::Borrowed(""), value: self })
    }

    fn seq(self) -> Read<Seq<'de>> {
        let array = self.node.as_array().ok_or_else(invalid)?;
        Ok(Seq { elements: array.elements(), read: 0, length: array.len(), parent: self })
    }

    fn variant(self) -> Read<Variant<'de>> {
        if let Some(name) = self.node.as_string() {
            return Ok(Variant { name, content: None });
        }
        let mut members = self.map()?.members;
        match (members.next(), members.next()) {
            (Some((name, node)), None) => {
                Ok(Variant { name, content: Some(Self { node, ..self }) })
            }
            _ => Err(invalid()),
        }
    }
}

#[cold]
fn invalid() -> Misread {
    Misread::new(messages::INVALID)
}

fn visit_text<'de, V: Visitor<'de>>(text: Cow<'de, str>, visitor: V) -> Read<V::Value> {
    match text {
        Cow::Borrowed(text) => visitor.visit_borrowed_str(text),
        Cow::Owned(text) => visitor.visit_string(text),
    }
}

/// Defines `deserialize_*` methods that differ only in their names and ignored arguments.
macro_rules! methods {
    ($($method:ident($($type:ty),*))* => |$this:ident, $visitor:ident| $body:expr) => {
        $(fn $method<V: Visitor<'de>>(self, $(_: $type,)* $visitor: V) -> Read<V::Value> {
            let $this = self;
            $body
        })*
    };
}

// Each method calls only the `visit_*` that it must, which keeps the code per input type small.
impl<'de> Deserializer<'de> for Reader<'de> {
    type Error = Misread;

    methods!(deserialize_any() => |this, visitor| match this.node.json_type() {
        _ if this.is_spoiled() => visitor.visit_bytes(&[0xFF]),
        JsonType::Null => visitor.visit_unit(),
        JsonType::Boolean => this.deserialize_bool(visitor),
        JsonType::Integer | JsonType::Number => this.deserialize_f64(visitor),
        JsonType::String => this.deserialize_str(visitor),
        JsonType::Array => this.deserialize_seq(visitor),
        JsonType::Object => this.deserialize_map(visitor),
    });

    methods!(
        deserialize_i8() deserialize_i16() deserialize_i32() deserialize_i64() deserialize_f32()
        deserialize_u8() deserialize_u16() deserialize_u32() deserialize_u64() deserialize_f64()
        => |this, visitor| {
            let number = this.node.as_number().ok_or_else(invalid)?;
            match (number.as_u64(), number.as_i64()) {
                (Some(number), _) => visitor.visit_u64(number),
                (_, Some(number)) => visitor.visit_i64(number),
                _ => visitor.visit_f64(number.as_f64().ok_or_else(invalid)?),
            }
        }
    );

    methods!(deserialize_i128() => |this, visitor| visitor.visit_i128(integer(this.text())?));
    methods!(deserialize_u128() => |this, visitor| visitor.visit_u128(integer(this.text())?));
    methods!(deserialize_bool() => |this, visitor| visitor.visit_bool(this.node.as_boolean().ok_or_else(invalid)?));
    methods!(deserialize_ignored_any() => |_this, visitor| visitor.visit_unit());

    methods!(deserialize_char() deserialize_str() deserialize_string() deserialize_identifier()
        => |this, visitor| visit_text(this.node.as_string().ok_or_else(invalid)?, visitor));

    methods!(deserialize_bytes() deserialize_byte_buf() => |this, visitor| match this.node.as_string() {
        Some(text) => visitor.visit_bytes(text.as_bytes()),
        None => this.deserialize_seq(visitor),
    });

    methods!(deserialize_unit() deserialize_unit_struct(&'static str)
        => |this, visitor| if this.node.is_null() { visitor.visit_unit() } else { Err(invalid()) });

    methods!(deserialize_option()
        => |this, visitor| if this.node.is_null() { visitor.visit_none() } else { visitor.visit_some(this) });

    methods!(deserialize_seq() deserialize_tuple(usize) deserialize_tuple_struct(&'static str, usize)
        => |this, visitor| {
            let mut seq = this.seq()?;
            let value = visitor.visit_seq(&mut seq)?;
            if seq.read == seq.length { Ok(value) } else { Err(invalid()) }
        }
    );

    methods!(deserialize_map() deserialize_struct(&'static str, &'static [&'static str])
        => |this, visitor| visitor.visit_map(this.map()?));

    methods!(deserialize_enum(&'static str, &'static [&'static str])
        => |this, visitor| visitor.visit_enum(this.variant()?));

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Read<V::Value> {
        match name {
            RAW_VALUE => visitor.visit_map(MapDeserializer::new(iter::once((name, self.text())))),
            _ => visitor.visit_newtype_struct(self),
        }
    }
}

/// Takes only the plain way to write an integer, so that two keys of a map cannot become one.
fn integer<T: std::str::FromStr>(text: &str) -> Read<T> {
    let digits = text.strip_prefix('-').unwrap_or(text);
    if text != "0" && !digits.starts_with(|first| ('1'..='9').contains(&first)) {
        return Err(invalid());
    }
    text.parse().map_err(|_| Misread::new(messages::OUT_OF_RANGE))
}

struct Seq<'de> {
    elements: Elements<'de>,
    read: usize,
    length: usize,
    parent: Reader<'de>,
}

impl<'de> de::SeqAccess<'de> for Seq<'de> {
    type Error = Misread;

    fn next_element_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Read<Option<T::Value>> {
        let Some(node) = self.elements.next() else { return Ok(None) };
        self.read += 1;
        match seed.deserialize(Reader { node, ..self.parent }) {
            Ok(value) => Ok(Some(value)),
            Err(misread) => Err(misread.under_index(self.read - 1)),
        }
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.length - self.read)
    }
}

struct Map<'de> {
    members: Members<'de>,
    key: Cow<'de, str>,
    value: Reader<'de>,
}

impl Map<'_> {
    #[inline]
    fn advance(&mut self) -> bool {
        self.members.next().map(|member| (self.key, self.value.node) = member).is_some()
    }
}

impl<'de> de::MapAccess<'de> for Map<'de> {
    type Error = Misread;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Read<Option<K::Value>> {
        if !self.advance() {
            return Ok(None);
        }
        match seed.deserialize(Key(&self.key)) {
            Ok(key) => Ok(Some(key)),
            Err(misread) => Err(misread.under_key(&self.key)),
        }
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Read<V::Value> {
        match seed.deserialize(self.value) {
            Err(misread) => Err(misread.under_key(&self.key)),
            value => value,
        }
    }
}

/// An object's key, which for a map may stand for a number, a boolean or a unit variant.
struct Key<'a, 'de>(&'a Cow<'de, str>);

impl<'de> Deserializer<'de> for Key<'_, 'de> {
    type Error = Misread;

    methods!(deserialize_any() => |this, visitor| match this.0 {
        Cow::Borrowed(key) => visitor.visit_borrowed_str(key),
        Cow::Owned(key) => visitor.visit_str(key),
    });

    methods!(deserialize_identifier() => |this, visitor| visitor.visit_str(this.0));

    methods!(deserialize_i8() deserialize_i16() deserialize_i32() deserialize_i64()
        => |this, visitor| visitor.visit_i64(integer(this.0)?));
    methods!(deserialize_u8() deserialize_u16() deserialize_u32() deserialize_u64()
        => |this, visitor| visitor.visit_u64(integer(this.0)?));
    methods!(deserialize_i128() => |this, visitor| visitor.visit_i128(integer(this.0)?));
    methods!(deserialize_u128() => |this, visitor| visitor.visit_u128(integer(this.0)?));
    methods!(deserialize_f32() deserialize_f64()
        => |this, visitor| visitor.visit_f64(serde_json::from_str(this.0).map_err(|_| invalid())?));
    methods!(deserialize_bool() => |this, visitor| visitor.visit_bool(this.0.parse().map_err(|_| invalid())?));
    methods!(deserialize_option() => |this, visitor| visitor.visit_some(this));
    methods!(deserialize_newtype_struct(&'static str) => |this, visitor| visitor.visit_newtype_struct(this));
    methods!(deserialize_enum(&'static str, &'static [&'static str])
        => |this, visitor| visitor.visit_enum(Variant { name: this.0.clone(), content: None }));

    forward_to_deserialize_any! {
        char str string bytes byte_buf unit unit_struct seq tuple tuple_struct map struct ignored_any
    }
}

/// An externally tagged enum: `"Name"` or `{"Name": content}`.
struct Variant<'de> {
    name: Cow<'de, str>,
    content: Option<Reader<'de>>,
}

impl<'de> Variant<'de> {
    fn read<T>(self, read: impl FnOnce(Reader<'de>) -> Read<T>) -> Read<T> {
        read(self.content.ok_or_else(invalid)?).map_err(|misread| misread.under_key(&self.name))
    }
}

impl<'de> de::EnumAccess<'de> for Variant<'de> {
    type Error = Misread;
    type Variant = Self;

    fn variant_seed<V: DeserializeSeed<'de>>(self, seed: V) -> Read<(V::Value, Self)> {
        Ok((seed.deserialize(Key(&self.name))?, self))
    }
}

impl<'de> de::VariantAccess<'de> for Variant<'de> {
    type Error = Misread;

    fn unit_variant(self) -> Read<()> {
        self.content.map_or(Ok(()), de::Deserialize::deserialize)
    }

    fn newtype_variant_seed<T: DeserializeSeed<'de>>(self, seed: T) -> Read<T::Value> {
        self.read(|content| seed.deserialize(content))
    }

    methods!(tuple_variant(usize) => |this, visitor| this.read(|content| content.deserialize_seq(visitor)));
    methods!(struct_variant(&'static [&'static str])
        => |this, visitor| this.read(|content| content.deserialize_map(visitor)));
}
