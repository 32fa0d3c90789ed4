//! Reading a reply, for the clients. No schema is checked: the type alone holds it to its shape.

use jsonschema::json::JsonTextNode;

use super::cursor::Cursor;
use super::de::Reader;
use super::misread::Misread;
use super::{canonical, plan, run};
use crate::err::ValidationError;

/// Reads JSON text in one pass.
pub(crate) fn read_text<T>(
    text: &str,
    deserialize: impl Fn(Reader<'_, '_>) -> Result<T, Misread>,
) -> Result<T, ValidationError> {
    let mut value = None;
    let mut fill = |reader: Reader<'_, '_>| deserialize(reader).map(|read| value = Some(read));
    let mut cursor = Cursor::unchecked(text);
    cursor.skips_unknown_fields = true;
    run(cursor, plan::ANY, &mut fill)?;
    Ok(value.expect("`run` succeeds only after a value was read"))
}

/// Reads a part of a parsed body. Of a repeated key it takes the last value, as JavaScript does.
pub(crate) fn read<T>(
    node: JsonTextNode<'_>,
    deserialize: impl Fn(Reader<'_, '_>) -> Result<T, Misread>,
) -> Result<T, ValidationError> {
    read_text(&canonical::text(node, 0), deserialize)
}
