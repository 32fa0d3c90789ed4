//! The `Deserializer` on a [`Cursor`].
//!
//! Its generic methods are as thin as they can be, since they are compiled for every input type. It
//! also knows an error's path, so no second copy of each `Deserialize` is needed to find one.

use std::borrow::Cow;
use std::iter;

use jiter::Peek;
use serde::de::value::MapDeserializer;
use serde::de::{self, Deserialize, DeserializeSeed, Deserializer, IgnoredAny, Visitor};

use super::cursor::{Cursor, InArray, InObject, Read};
use super::key::{Key, Variant};
use super::number::{Number, integer};
use super::plan::Id;
use super::{Cause, Found, Misread};

/// The name by which `serde_json::value::RawValue` asks for a value's text.
const RAW_VALUE: &str = "$serde_json::private::RawValue";

/// The key under which a `serde_json::Number` takes its text, with `arbitrary_precision`.
const EXACT_NUMBER: &str = "$serde_json::private::Number";

pub(super) type Fields = &'static [&'static str];

/// The next value of a cursor.
pub(crate) struct Reader<'a, 'de> {
    pub(super) cursor: &'a mut Cursor<'de>,
    pub(super) plan: Id,
}

impl<'a, 'de> Reader<'a, 'de> {
    /// Confirms the value without keeping it, and gives its text.
    fn skip(self) -> Read<&'de str> {
        let start = self.cursor.peek().map(|_| self.cursor.position())?;
        Reader { cursor: &mut *self.cursor, plan: self.plan }.deserialize_any(IgnoredAny)?;
        Ok(self.cursor.text_since(start))
    }

    fn seq(self) -> Read<Seq<'a, 'de>> {
        Ok(Seq { array: self.cursor.array(self.plan)?, cursor: self.cursor })
    }

    fn map(self, fields: Option<Fields>) -> Read<Map<'a, 'de>> {
        self.cursor.is_in_struct = fields.is_some();
        let only = fields.filter(|_| self.cursor.skips_unknown_fields);
        Ok(Map { object: self.cursor.object(self.plan)?, cursor: self.cursor, only })
    }
}

#[cold]
pub(super) fn invalid() -> Misread {
    Misread::new(Cause::Mismatch(String::new(), Found::Form))
}

/// Lets a visitor read a container, and then makes sure that it has read all of it. Plain matches
/// spare each input type its own copies of `Result`'s methods.
macro_rules! to_the_end {
    ($container:ident = $start:expr, $visit:expr) => {{
        let mut $container = $start?;
        match $visit {
            Ok(value) => match $container.end() {
                Ok(()) => Ok(value),
                Err(misread) => Err(misread),
            },
            Err(misread) => Err(misread),
        }
    }};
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
pub(super) use methods;

impl<'de> Deserializer<'de> for Reader<'_, 'de> {
    type Error = Misread;

    methods!(deserialize_any() => |this, visitor| match this.cursor.peek()? {
        Peek::Null => this.deserialize_unit(visitor),
        Peek::True | Peek::False => this.deserialize_bool(visitor),
        Peek::String => this.deserialize_str(visitor),
        Peek::Array => this.deserialize_seq(visitor),
        Peek::Object => this.deserialize_map(visitor),
        _ => {
            let start = this.cursor.position();
            match this.cursor.number(this.plan)? {
                Number::Unsigned(number) => visitor.visit_u64(number),
                Number::Negative(number) => visitor.visit_i64(number),
                Number::Float(number) => match this.cursor.exact_text(this.plan, start, number) {
                    None => visitor.visit_f64(number),
                    Some(text) => visitor.visit_map(MapDeserializer::new(iter::once((EXACT_NUMBER, text)))),
                },
            }
        }
    });

    methods!(
        deserialize_i8() deserialize_i16() deserialize_i32() deserialize_i64() deserialize_f32()
        deserialize_u8() deserialize_u16() deserialize_u32() deserialize_u64()
        => |this, visitor| this.cursor.number(this.plan)?.visit(visitor)
    );

    methods!(deserialize_f64() => |this, visitor| this.cursor.float(this.plan)?.visit(visitor));
    methods!(deserialize_i128() => |this, visitor| visitor.visit_i128(integer(this.cursor.digits(this.plan)?)?));
    methods!(deserialize_u128() => |this, visitor| visitor.visit_u128(integer(this.cursor.digits(this.plan)?)?));
    methods!(deserialize_bool() => |this, visitor| visitor.visit_bool(this.cursor.boolean(this.plan)?));
    methods!(deserialize_ignored_any() => |this, visitor| this.skip().and_then(|_| visitor.visit_unit()));

    methods!(deserialize_char() deserialize_str() deserialize_string() deserialize_identifier()
        => |this, visitor| match this.cursor.string(this.plan)? {
            Cow::Borrowed(text) => visitor.visit_borrowed_str(text),
            Cow::Owned(text) => visitor.visit_string(text),
        }
    );

    methods!(deserialize_bytes() deserialize_byte_buf() => |this, visitor| match this.cursor.peek()? {
        Peek::String => visitor.visit_bytes(this.cursor.string(this.plan)?.as_bytes()),
        _ => this.deserialize_seq(visitor),
    });

    methods!(deserialize_unit() deserialize_unit_struct(&'static str)
        => |this, visitor| this.cursor.null(this.plan).and_then(|()| visitor.visit_unit()));

    methods!(deserialize_option() => |this, visitor| match this.cursor.peek()? {
        Peek::Null => this.cursor.null(this.plan).and_then(|()| visitor.visit_none()),
        _ => visitor.visit_some(this),
    });

    methods!(deserialize_seq() deserialize_tuple(usize) deserialize_tuple_struct(&'static str, usize)
        => |this, visitor| to_the_end!(seq = this.seq(), visitor.visit_seq(&mut seq)));

    methods!(deserialize_map() => |this, visitor| to_the_end!(map = this.map(None), visitor.visit_map(&mut map)));

    // Unlike serde_json, this never fills a struct from a list.
    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        fields: Fields,
        visitor: V,
    ) -> Read<V::Value> {
        to_the_end!(map = self.map(Some(fields)), visitor.visit_map(&mut map))
    }

    methods!(deserialize_enum(&'static str, &'static [&'static str]) => |this, visitor| {
        if this.cursor.peek()? == Peek::String {
            return visitor.visit_enum(Variant { name: &this.cursor.string(this.plan)?, content: None });
        }
        to_the_end!(map = this.map(None), visitor.visit_enum(map.variant()?))
    });

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Read<V::Value> {
        match name {
            RAW_VALUE => visitor.visit_map(MapDeserializer::new(iter::once((name, self.skip()?)))),
            _ => visitor.visit_newtype_struct(self),
        }
    }
}

struct Seq<'a, 'de> {
    cursor: &'a mut Cursor<'de>,
    array: InArray<'de>,
}

impl<'de> Seq<'_, 'de> {
    #[inline]
    fn next(&mut self) -> Read<Option<Reader<'_, 'de>>> {
        let plan = if self.array.ended { None } else { self.cursor.element(&mut self.array)? };
        Ok(plan.map(|plan| Reader { cursor: &mut *self.cursor, plan }))
    }

    #[cold]
    fn pass_over(&mut self, misread: Misread) -> Read<()> {
        let misread = misread.under_index(self.array.read - 1);
        self.cursor.pass_over(&mut self.array, misread)
    }

    /// A visitor that has all it wants, such as a tuple's, does not ask for the end.
    #[inline]
    fn end(&mut self) -> Read<()> {
        if self.next()?.is_some() { Err(invalid()) } else { Ok(()) }
    }
}

impl<'de> de::SeqAccess<'de> for Seq<'_, 'de> {
    type Error = Misread;

    fn next_element_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Read<Option<T::Value>> {
        let Some(element) = self.next()? else { return Ok(None) };
        match seed.deserialize(element) {
            Ok(value) => Ok(Some(value)),
            Err(misread) => Err(misread.under_index(self.array.read - 1)),
        }
    }

    /// Unlike a seed, a type can be asked again, so this can go on with the next item.
    fn next_element<T: Deserialize<'de>>(&mut self) -> Read<Option<T>> {
        while let Some(element) = self.next()? {
            match T::deserialize(element) {
                Ok(value) => return Ok(Some(value)),
                Err(misread) => self.pass_over(misread)?,
            }
        }
        Ok(None)
    }
}

struct Map<'a, 'de> {
    cursor: &'a mut Cursor<'de>,
    object: InObject<'de>,
    /// If set, any other key is skipped.
    only: Option<Fields>,
}

impl<'de> Map<'_, 'de> {
    #[inline]
    fn next(&mut self) -> Read<bool> {
        while !self.object.ended && self.cursor.member(&mut self.object)? {
            if self.only.is_none_or(|fields| fields.contains(&&*self.object.key)) {
                return Ok(true);
            }
            Reader { cursor: &mut *self.cursor, plan: self.object.value }.skip()?;
        }
        Ok(false)
    }

    #[inline]
    fn end(&mut self) -> Read<()> {
        if self.next()? { Err(invalid()) } else { Ok(()) }
    }

    fn variant(&mut self) -> Read<Variant<'_, 'de>> {
        if !self.next()? {
            return Err(invalid());
        }
        Ok(Variant {
            name: &self.object.key,
            content: Some(Reader { cursor: self.cursor, plan: self.object.value }),
        })
    }
}

impl<'de> de::MapAccess<'de> for Map<'_, 'de> {
    type Error = Misread;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Read<Option<K::Value>> {
        if !self.next()? {
            return Ok(None);
        }
        match seed.deserialize(Key(&self.object.key)) {
            Ok(key) => Ok(Some(key)),
            Err(misread) => Err(misread.under_key(&self.object.key)),
        }
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Read<V::Value> {
        match seed.deserialize(Reader { cursor: self.cursor, plan: self.object.value }) {
            Err(misread) => Err(misread.under_key(&self.object.key)),
            value => value,
        }
    }
}
