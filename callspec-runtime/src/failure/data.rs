//! The data of domain errors, and the one message for data that cannot be sent.
//!
//! # One error for a bad field
//!
//! Given `struct Busy { since: Instant }`, the derives of serde and schemars would each complain of
//! `Instant`, and neither would mention errors. So the macro gives both the bound
//! `for<'a> Instant: ErrorData`. Under `for<'a>`, a bound that does not hold is no error: the
//! implementation just does not apply. The field is checked in one place, a constant:
//!
//! ```text
//! const CHECKED: bool = { check_data::<Instant>(); true };
//! ```
//!
//! What needs the implementation asks for `HasData<CHECKED>`. To recover from an error in a
//! constant, rustc lets that constant match any value. So it finds `HasData<false>`, which every
//! type has, and reports nothing more. Skip all this unless you change the compiler's messages.

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Serialize, Serializer};

/// The type of a field that callers see.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be the data of an error",
    label = "derive `Serialize` and `JsonSchema` for `{Self}`, or keep this field from callers with `#[serde(skip)]`"
)]
#[doc(hidden)]
pub trait ErrorData: Serialize + JsonSchema {}

#[diagnostic::do_not_recommend]
impl<T: Serialize + JsonSchema> ErrorData for T {}

#[doc(hidden)]
pub const fn check_data<T: ErrorData>() {}

/// `Serialize` and `JsonSchema` under another name, which leaves users free to derive the real ones.
#[doc(hidden)]
pub trait HasData<const CHECKED: bool> {
    /// A struct writes its data. A set writes its whole envelope, as an adjacently tagged enum.
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error>;

    /// In a set, `code` picks the variant.
    fn schema(generator: &mut SchemaGenerator, code: Option<&str>, optional: bool) -> Schema;
}

impl<E> HasData<false> for E {
    fn serialize<S: Serializer>(&self, _: S) -> Result<S::Ok, S::Error> {
        unreachable!("`CHECKED` is never false")
    }

    fn schema(_: &mut SchemaGenerator, _: Option<&str>, _: bool) -> Schema {
        unreachable!("`CHECKED` is never false")
    }
}

pub(super) struct DataOf<'a, E, const CHECKED: bool>(pub(super) &'a E);

impl<E: HasData<CHECKED>, const CHECKED: bool> Serialize for DataOf<'_, E, CHECKED> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        HasData::<CHECKED>::serialize(self.0, serializer)
    }
}
