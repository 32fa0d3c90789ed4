//! The keys of objects, and the enums whose variants they name.

use std::borrow::Cow;

use serde::de::{self, Deserialize, DeserializeSeed, Deserializer, Visitor};
use serde::forward_to_deserialize_any;

use super::cursor::Read;
use super::de::{Fields, invalid, methods};
use super::number::integer;
use super::{Misread, Reader};

/// An object's key, which for a map may stand for a number, a boolean or a unit variant.
pub(super) struct Key<'a, 'de>(pub(super) &'a Cow<'de, str>);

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
        => |this, visitor| visitor.visit_enum(Variant { name: this.0, content: None }));

    forward_to_deserialize_any! {
        char str string bytes byte_buf unit unit_struct seq tuple tuple_struct map struct ignored_any
    }
}

/// An externally tagged enum: `"Name"` or `{"Name": content}`.
pub(super) struct Variant<'a, 'de> {
    pub(super) name: &'a Cow<'de, str>,
    pub(super) content: Option<Reader<'a, 'de>>,
}

impl<'a, 'de> Variant<'a, 'de> {
    fn read<T>(self, read: impl FnOnce(Reader<'a, 'de>) -> Read<T>) -> Read<T> {
        read(self.content.ok_or_else(invalid)?).map_err(|misread| misread.under_key(self.name))
    }
}

impl<'de> de::EnumAccess<'de> for Variant<'_, 'de> {
    type Error = Misread;
    type Variant = Self;

    fn variant_seed<V: DeserializeSeed<'de>>(self, seed: V) -> Read<(V::Value, Self)> {
        Ok((seed.deserialize(Key(self.name))?, self))
    }
}

impl<'de> de::VariantAccess<'de> for Variant<'_, 'de> {
    type Error = Misread;

    fn unit_variant(self) -> Read<()> {
        self.content.map_or(Ok(()), Deserialize::deserialize)
    }

    fn newtype_variant_seed<T: DeserializeSeed<'de>>(self, seed: T) -> Read<T::Value> {
        self.read(|content| seed.deserialize(content))
    }

    methods!(tuple_variant(usize) => |this, visitor| this.read(|content| content.deserialize_seq(visitor)));

    fn struct_variant<V: Visitor<'de>>(self, fields: Fields, visitor: V) -> Read<V::Value> {
        self.read(|content| content.deserialize_struct("", fields, visitor))
    }
}
