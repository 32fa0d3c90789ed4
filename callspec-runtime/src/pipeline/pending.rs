//! Small things that belong to lower layers.

use crate::model::{Direction, Reader, Schema, Types};
use crate::schema::TypeSchema;

pub(super) fn model(schema: &TypeSchema) -> Result<(Types, Schema), String> {
    let (json, mut reader) = (schema.standalone(), Reader::default());
    let root = reader.read(&json, Direction::Input, "").map_err(|error| error.to_string())?;
    Ok((reader.finish(), root))
}
