//! Writing JSON that means what the value meant.

use serde::ser::{self, Serialize};

use crate::Internal;

/// Holds most replies without growing.
pub(crate) const FIRST_CAPACITY: usize = 256;

/// Appends `value` as JSON.
pub(crate) fn write<T: Serialize + ?Sized>(out: &mut Vec<u8>, value: &T) -> Result<(), Internal> {
    let start = out.len();
    match serde_json::to_writer(&mut *out, value) {
        // serde_json writes NaN and the infinities as `null`, so only a `null` calls for a look.
        Ok(()) if has_null(&out[start..]) => value.serialize(Finite),
        written => written,
    }
    .map_err(unwritable)
}

fn has_null(json: &[u8]) -> bool {
    static NULL: std::sync::LazyLock<memchr::memmem::Finder<'_>> =
        std::sync::LazyLock::new(|| memchr::memmem::Finder::new("null"));
    NULL.find(json).is_some()
}

fn unwritable(error: serde_json::Error) -> Internal {
    Internal::unplaced(anyhow::Error::new(error).context("the value cannot be written as JSON"))
}

/// A serializer that writes nothing, and fails at a float that JSON cannot hold.
#[derive(Clone, Copy)]
struct Finite;

type Checked<T = ()> = Result<T, serde_json::Error>;

macro_rules! accept {
    ($result:tt: $($method:ident($($type:ty),*))*) => {
        $(fn $method(self, $(_: $type),*) -> Checked<accept!(@type $result)> {
            Ok(accept!(@value $result self))
        })*
    };
    (@type done) => { () };
    (@type more) => { Self };
    (@value done $this:ident) => { () };
    (@value more $this:ident) => { $this };
}

macro_rules! look_inside {
    ($($method:ident($($type:ty),*))*) => {
        $(fn $method<T: Serialize + ?Sized>(self, $(_: $type,)* value: &T) -> Checked {
            value.serialize(self)
        })*
    };
}

impl ser::Serializer for Finite {
    type Ok = ();
    type Error = serde_json::Error;
    type SerializeSeq = Self;
    type SerializeTuple = Self;
    type SerializeTupleStruct = Self;
    type SerializeTupleVariant = Self;
    type SerializeMap = Self;
    type SerializeStruct = Self;
    type SerializeStructVariant = Self;

    fn serialize_f32(self, value: f32) -> Checked {
        self.serialize_f64(value.into())
    }

    fn serialize_f64(self, value: f64) -> Checked {
        if value.is_finite() { Ok(()) } else { Err(not_finite(value)) }
    }

    fn collect_str<T: std::fmt::Display + ?Sized>(self, _: &T) -> Checked {
        Ok(())
    }

    accept! { done:
        serialize_bool(bool) serialize_char(char) serialize_str(&str) serialize_bytes(&[u8])
        serialize_i8(i8) serialize_i16(i16) serialize_i32(i32) serialize_i64(i64)
        serialize_u8(u8) serialize_u16(u16) serialize_u32(u32) serialize_u64(u64)
        serialize_i128(i128) serialize_u128(u128) serialize_none() serialize_unit()
        serialize_unit_struct(&'static str) serialize_unit_variant(&'static str, u32, &'static str)
    }

    accept! { more:
        serialize_seq(Option<usize>) serialize_tuple(usize) serialize_map(Option<usize>)
        serialize_tuple_struct(&'static str, usize) serialize_struct(&'static str, usize)
        serialize_tuple_variant(&'static str, u32, &'static str, usize)
        serialize_struct_variant(&'static str, u32, &'static str, usize)
    }

    look_inside! {
        serialize_some() serialize_newtype_struct(&'static str)
        serialize_newtype_variant(&'static str, u32, &'static str)
    }
}

#[cold]
fn not_finite(value: f64) -> serde_json::Error {
    ser::Error::custom(format_args!("{value} is not a JSON number"))
}

#[cold]
fn in_field(field: &str, error: &serde_json::Error) -> serde_json::Error {
    ser::Error::custom(format_args!("in `{field}`: {error}"))
}

macro_rules! containers {
    ($($container:ident { $($method:ident($($field:ident)?))* })*) => {
        $(impl ser::$container for Finite {
            type Ok = ();
            type Error = serde_json::Error;

            $(fn $method<T: Serialize + ?Sized>(&mut self, $($field: &'static str,)? value: &T) -> Checked {
                value.serialize(Self)$(.map_err(|error| in_field($field, &error)))?
            })*

            fn end(self) -> Checked {
                Ok(())
            }
        })*
    };
}

containers! {
    SerializeSeq { serialize_element() }
    SerializeTuple { serialize_element() }
    SerializeTupleStruct { serialize_field() }
    SerializeTupleVariant { serialize_field() }
    SerializeMap { serialize_key() serialize_value() }
    SerializeStruct { serialize_field(name) }
    SerializeStructVariant { serialize_field(name) }
}
