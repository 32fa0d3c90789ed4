//! Reading a reply, for the clients. No schema is checked: the type alone holds it to its shape.

use jsonschema::json::JsonTextNode;

use super::cursor::Cursor;
use super::de::Reader;
use super::misread::Misread;
use super::{Fill, canonical, plan, run};
use crate::err::ValidationError;

/// Reads JSON text in one pass.
pub(crate) fn read_text<T>(
    text: &str,
    deserialize: impl Fn(Reader<'_, '_>) -> Result<T, Misread>,
) -> Result<T, ValidationError> {
    let (mut cursor, mut filled) = (Cursor::unchecked(text), With(deserialize, None));
    cursor.skips_unknown_fields = true;
    run(cursor, plan::ANY, &mut filled)?;
    Ok(filled.1.expect("`run` succeeds only after a value was read"))
}

/// A way to read a value, and the value once it is read.
struct With<F, T>(F, Option<T>);

impl<F: Fn(Reader<'_, '_>) -> Result<T, Misread>, T> Fill for With<F, T> {
    fn fill(&mut self, reader: Reader<'_, '_>) -> Result<(), Misread> {
        self.0(reader).map(|value| self.1 = Some(value))
    }
}

/// Reads a part of a parsed body. Of a repeated key it takes the last value, as JavaScript does.
pub(crate) fn read<T>(
    node: JsonTextNode<'_>,
    deserialize: impl Fn(Reader<'_, '_>) -> Result<T, Misread>,
) -> Result<T, ValidationError> {
    read_text(&canonical::text(node, 0), deserialize)
}
