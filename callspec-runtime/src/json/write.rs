//! Writing JSON that means what the value meant.
//!
//! serde_json writes NaN and the infinities as `null`, and cannot be told otherwise. This serializer
//! refuses them. In all else it gives serde_json's bytes, through jiter's faster writer.

use std::collections::TryReserveError;
use std::fmt::Display;

use jiter::JsonWriter;
use serde::ser::{self, Serialize};

/// Holds most replies without growing.
pub(crate) const FIRST_CAPACITY: usize = 256;

/// `RawValue`, and `Number` with `arbitrary_precision`, pose as structs whose names start so.
const VERBATIM: &str = "$serde_json::private::";

type Written<T = ()> = Result<T, serde_json::Error>;

/// Appends `value` as JSON. The error names the field that JSON cannot hold.
pub(crate) fn append<T: Serialize + ?Sized>(out: &mut Vec<u8>, value: &T) -> Written {
    let mut writer = Writer { json: JsonWriter::new(out), next: Next::Value };
    let written = value.serialize(&mut writer);
    writer.json.finish();
    written
}

struct Writer<'a> {
    json: JsonWriter<'a>,
    next: Next,
}

/// What the next thing to be serialized stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Next {
    Value,
    Key,
    /// A string that holds JSON.
    Verbatim,
}

#[cold]
fn refuse(reason: impl Display) -> serde_json::Error {
    ser::Error::custom(reason)
}

#[cold]
fn in_field(field: &str, error: &serde_json::Error) -> serde_json::Error {
    refuse(format_args!("in `{field}`: {error}"))
}

impl<'a> Writer<'a> {
    /// Writes what cannot be a key.
    #[inline]
    fn value(
        &mut self,
        write: impl FnOnce(&mut JsonWriter<'a>) -> Result<(), TryReserveError>,
    ) -> Written {
        if self.next == Next::Key {
            return Err(refuse("key must be a string"));
        }
        write(&mut self.json).map_err(refuse)
    }

    #[inline]
    fn key(&mut self, key: &str) -> Written {
        self.json.write_key(key).map_err(refuse)
    }

    #[cold]
    fn scalar_key(&mut self, key: impl Serialize) -> Written {
        self.key(&serde_json::to_string(&key)?)
    }

    fn open_array(&mut self) -> Written<&mut Self> {
        self.value(JsonWriter::start_array).map(|()| self)
    }

    fn open_object(&mut self) -> Written<&mut Self> {
        self.value(JsonWriter::start_object).map(|()| self)
    }

    fn open_variant(&mut self, variant: &str) -> Written<&mut Self> {
        self.open_object()?.key(variant).map(|()| self)
    }

    fn close_array(&mut self) -> Written<&mut Self> {
        self.value(JsonWriter::end_array).map(|()| self)
    }

    fn close_object(&mut self) -> Written<&mut Self> {
        if std::mem::replace(&mut self.next, Next::Value) != Next::Verbatim {
            self.value(JsonWriter::end_object)?;
        }
        Ok(self)
    }

    #[inline]
    fn field(&mut self, name: &str) -> Written {
        if self.next == Next::Verbatim { Ok(()) } else { self.key(name) }
    }
}

macro_rules! scalars {
    ($($method:ident($type:ty) by $write:ident $(if $is_finite:ident)?,)*) => {
        $(fn $method(self, value: $type) -> Written {
            match self.next {
                $(_ if !value.$is_finite() => Err(refuse(format_args!("{value} is not a JSON number"))),)?
                Next::Key => self.scalar_key(value),
                _ => self.json.$write(value.into()).map_err(refuse),
            }
        })*
    };
}

/// Defines methods whose body is one expression.
macro_rules! methods {
    ($this:ident: $($method:ident$(<$generic:ident>)?($($name:tt: $type:ty),*) -> $result:ty = $body:expr;)*) => {
        $(#[inline]
        fn $method$(<$generic: Serialize + ?Sized>)?($this, $($name: $type),*) -> Written<$result> {
            $body
        })*
    };
}

type Name = &'static str;

impl ser::Serializer for &mut Writer<'_> {
    type Ok = ();
    type Error = serde_json::Error;
    type SerializeSeq = Self;
    type SerializeTuple = Self;
    type SerializeTupleStruct = Self;
    type SerializeTupleVariant = Self;
    type SerializeMap = Self;
    type SerializeStruct = Self;
    type SerializeStructVariant = Self;

    scalars! {
        serialize_bool(bool) by write_bool,
        serialize_i8(i8) by write_i64,
        serialize_i16(i16) by write_i64,
        serialize_i32(i32) by write_i64,
        serialize_i64(i64) by write_i64,
        serialize_i128(i128) by write_i128,
        serialize_u8(u8) by write_u64,
        serialize_u16(u16) by write_u64,
        serialize_u32(u32) by write_u64,
        serialize_u64(u64) by write_u64,
        serialize_u128(u128) by write_u128,
        serialize_f32(f32) by write_f32 if is_finite,
        serialize_f64(f64) by write_f64 if is_finite,
    }

    fn serialize_str(self, text: &str) -> Written {
        match self.next {
            Next::Value => self.json.write_str(text).map_err(refuse),
            Next::Key => self.key(text),
            Next::Verbatim => self.json.write_raw(text).map_err(refuse),
        }
    }

    fn serialize_unit(self) -> Written {
        self.value(JsonWriter::write_null)
    }

    #[inline]
    fn serialize_struct(self, name: Name, _: usize) -> Written<Self> {
        if name.starts_with(VERBATIM) && self.next == Next::Value {
            self.next = Next::Verbatim;
            return Ok(self);
        }
        self.open_object()
    }

    methods! { self:
        serialize_char(letter: char) -> () = self.serialize_str(letter.encode_utf8(&mut [0; 4]));
        serialize_bytes(bytes: &[u8]) -> () = self.collect_seq(bytes);
        serialize_none() -> () = self.serialize_unit();
        serialize_some<T>(value: &T) -> () = value.serialize(self);
        serialize_unit_struct(_: Name) -> () = self.serialize_unit();
        serialize_unit_variant(_: Name, _: u32, variant: Name) -> () = self.serialize_str(variant);
        serialize_newtype_struct<T>(_: Name, value: &T) -> () = value.serialize(self);
        serialize_newtype_variant<T>(_: Name, _: u32, variant: Name, value: &T) -> () =
            value.serialize(self.open_variant(variant)?).and_then(|()| self.close_object().map(drop));
        serialize_seq(_: Option<usize>) -> Self = self.open_array();
        serialize_tuple(_: usize) -> Self = self.open_array();
        serialize_tuple_struct(_: Name, _: usize) -> Self = self.open_array();
        serialize_tuple_variant(_: Name, _: u32, variant: Name, _: usize) -> Self = self.open_variant(variant)?.open_array();
        serialize_map(_: Option<usize>) -> Self = self.open_object();
        serialize_struct_variant(_: Name, _: u32, variant: Name, _: usize) -> Self = self.open_variant(variant)?.open_object();
    }
}

macro_rules! containers {
    ($($container:ident::$method:ident($($field:ident)?), then $($close:ident),+;)*) => {
        $(impl ser::$container for &mut Writer<'_> {
            type Ok = ();
            type Error = serde_json::Error;

            #[inline]
            fn $method<T: Serialize + ?Sized>(&mut self, $($field: Name,)? value: &T) -> Written {
                $(self.field($field)?;)?
                value.serialize(&mut **self)$(.map_err(|error| in_field($field, &error)))?
            }

            fn end(self) -> Written {
                self$(.$close()?)+;
                Ok(())
            }
        })*
    };
}

containers! {
    SerializeSeq::serialize_element(), then close_array;
    SerializeTuple::serialize_element(), then close_array;
    SerializeTupleStruct::serialize_field(), then close_array;
    SerializeTupleVariant::serialize_field(), then close_array, close_object;
    SerializeStruct::serialize_field(name), then close_object;
    SerializeStructVariant::serialize_field(name), then close_object, close_object;
}

impl ser::SerializeMap for &mut Writer<'_> {
    type Ok = ();
    type Error = serde_json::Error;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Written {
        self.next = Next::Key;
        let written = key.serialize(&mut **self);
        self.next = Next::Value;
        written
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Written {
        value.serialize(&mut **self)
    }

    fn end(self) -> Written {
        self.close_object().map(drop)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use serde::Serialize;
    use serde_json::json;
    use serde_json::value::RawValue;

    #[derive(Serialize, PartialEq, Eq, PartialOrd, Ord)]
    enum Variant {
        Unit,
        Newtype(Option<char>),
        Tuple(i128, u128),
        Struct { empty: Empty, unit: () },
    }

    #[derive(Serialize, PartialEq, Eq, PartialOrd, Ord)]
    struct Empty {}

    #[track_caller]
    fn assert_as_serde_json(value: impl Serialize) {
        let mut written = b"before".to_vec();
        let written =
            super::append(&mut written, &value).ok().map(|()| String::from_utf8(written).unwrap());
        assert_eq!(written, serde_json::to_string(&value).ok().map(|json| format!("before{json}")));
    }

    #[test]
    fn the_bytes_are_those_of_serde_json() {
        let variants = [
            Variant::Unit,
            Variant::Newtype(Some('"')),
            Variant::Tuple(i128::MIN, u128::MAX),
            Variant::Struct { empty: Empty {}, unit: () },
        ];
        assert_as_serde_json(&variants);
        assert_as_serde_json(
            json!({ "a\n": [[], {}, null, true, -1, 1.0, -0.0, 1e21, 1e-7, "é\u{1}\\"], "": {} }),
        );
        assert_as_serde_json((
            RawValue::from_string("[1.50, {}]".into()).unwrap(),
            Empty {},
            c"bytes",
        ));
        assert_as_serde_json(json!({ "$serde_json::private::RawValue": "[" }));
        assert_as_serde_json((
            BTreeMap::from([(-1, 0)]),
            BTreeMap::from([(true, 0)]),
            BTreeMap::from([((), 0); 0]),
        ));
        for key in variants {
            assert_as_serde_json(BTreeMap::from([(key, 0)]));
        }
        let mut rng = fastrand::Rng::with_seed(7);
        for _ in 0..20_000 {
            let floats = (
                f64::from_bits(rng.u64(..) & !(1 << 52)),
                f32::from_bits(rng.u32(..) & !(1 << 23)),
            );
            assert_as_serde_json((floats, f64::from(rng.i32(..)) / 100.0));
        }
    }
}
