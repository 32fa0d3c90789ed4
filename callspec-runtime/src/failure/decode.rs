//! What generated code implements, and calls, so that domain errors can be read back.

use std::convert::Infallible;
use std::iter;

use serde::Deserializer;
use serde::de::value::{MapAccessDeserializer, MapDeserializer};
use serde::de::{Error, IgnoredAny, IntoDeserializer};

use super::{DeclaredOn, ErrorCode, Fault};

/// A domain error that a client can read.
#[diagnostic::on_unimplemented(
    message = "a client cannot read the error `{Self}`",
    label = "this route may fail with `{Self}`",
    note = "each field of its data must be `Deserialize` and hold no reference"
)]
#[doc(hidden)]
pub trait Decode: Fault + Sized {
    const KNOWN: &'static [ErrorCode];

    /// `code` is one of those known. Absent data comes as `null`.
    fn decode<'de, D: Deserializer<'de>>(code: &str, data: D) -> Result<Self, D::Error>;
}

impl Decode for Infallible {
    const KNOWN: &'static [ErrorCode] = &[];

    fn decode<'de, D: Deserializer<'de>>(_: &str, data: D) -> Result<Self, D::Error> {
        unreadable(data)
    }
}

/// The domain errors of the failure enum `F`, as a list `(A, (B, ()))`.
#[doc(hidden)]
pub trait Declared<F> {
    fn codes() -> impl Iterator<Item = &'static ErrorCode>;

    fn decode<'de, D: Deserializer<'de>>(code: &str, data: D) -> Result<F, D::Error>;
}

impl<F> Declared<F> for () {
    fn codes() -> impl Iterator<Item = &'static ErrorCode> {
        iter::empty()
    }

    fn decode<'de, D: Deserializer<'de>>(_: &str, data: D) -> Result<F, D::Error> {
        unreadable(data)
    }
}

impl<F, E: Decode + DeclaredOn<F>, Rest: Declared<F>> Declared<F> for (E, Rest) {
    fn codes() -> impl Iterator<Item = &'static ErrorCode> {
        E::KNOWN.iter().chain(Rest::codes())
    }

    fn decode<'de, D: Deserializer<'de>>(code: &str, data: D) -> Result<F, D::Error> {
        if knows::<E>(code) {
            E::decode(code, data).map(E::declare)
        } else {
            Rest::decode(code, data)
        }
    }
}

/// Whether `E` has this code.
pub fn knows<E: Decode>(code: &str) -> bool {
    E::KNOWN.iter().any(|known| known.code == code)
}

/// For a code without data. What a newer server sends with it is ignored.
pub fn no_data<'de, T, D: Deserializer<'de>>(data: D, error: T) -> Result<T, D::Error> {
    data.deserialize_ignored_any(IgnoredAny).map(|IgnoredAny| error)
}

/// Presents the data of a code as `{"CODE": data}`, the form in which a set is read.
pub fn tagged<'de, D: Deserializer<'de>>(
    code: &'static str,
    data: D,
) -> impl Deserializer<'de, Error = D::Error> {
    struct Content<D>(D);

    impl<'de, D: Deserializer<'de>> IntoDeserializer<'de, D::Error> for Content<D> {
        type Deserializer = D;

        fn into_deserializer(self) -> D {
            self.0
        }
    }

    MapAccessDeserializer::new(MapDeserializer::new(iter::once((code, Content(data)))))
}

/// For a code that a type does not have, and for a `#[serde(with = "..")]` that can only write.
pub fn unreadable<'de, T, D: Deserializer<'de>>(_: D) -> Result<T, D::Error> {
    Err(D::Error::custom("there is no way to read this"))
}

/// The same for a `with` that names a type. A path finds the type's own `deserialize` before this one.
#[doc(hidden)]
pub trait Unreadable {
    fn deserialize<'de, T, D: Deserializer<'de>>(data: D) -> Result<T, D::Error> {
        unreadable(data)
    }
}

impl<T: ?Sized> Unreadable for T {}
