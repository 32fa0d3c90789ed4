//! From a finished schema to the typed model.

use serde_json::{Value, json};

use super::{TypeSchema, tree};
use crate::model::{Direction, Reader, Schema, Types};

impl TypeSchema {
    /// The named types, and the schema of the whole. The error says what is wrong with the type.
    pub(crate) fn model(&self) -> Result<(Types, Schema), String> {
        model_of(self.standalone())
    }
}

/// The same, for a self-contained schema.
pub(crate) fn model_of(mut json: Value) -> Result<(Types, Schema), String> {
    // A union with a catch-all would be read as "anything", but serde still tries its variants.
    tree::each_mut(&mut json, &mut |object| {
        let variants = object.get_mut("anyOf").and_then(Value::as_array_mut).into_iter().flatten();
        for variant in variants.filter(|variant| tree::is_anything(variant)) {
            *variant =
                json!({ "type": ["object", "array", "string", "number", "boolean", "null"] });
        }
    });
    let mut reader = Reader::default();
    let root = reader.read(&json, Direction::Input, "").map_err(unreadable)?;
    Ok((reader.finish(), root))
}

pub(super) fn unreadable(error: anyhow::Error) -> String {
    format!("its schema is not usable: {}", error.root_cause())
}
