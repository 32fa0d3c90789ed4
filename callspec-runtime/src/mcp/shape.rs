//! Schemas in the form that all clients take: one plain object at the root.

use serde_json::{Value, json};

use crate::schema::TypeSchema;
use crate::schema::tree::{self, Object};

/// The schema of a tool's arguments or result.
pub(super) struct Shape {
    pub(super) schema: Object,
    /// Whether the route's own value is the only field of an object that was made for it.
    pub(super) wrapped: bool,
}

impl Shape {
    /// `field` is the name under which a value is wrapped, if it has to be.
    pub(super) fn new(of: &TypeSchema, field: &str) -> Self {
        let mut schema = of.standalone();
        // Older revisions want an object, and the APIs of models refuse a union at the root.
        let wrapped = schema["type"] != "object"
            || tree::COMBINATORS.iter().any(|keyword| schema.get(keyword).is_some());
        if wrapped {
            schema = wrap(schema, field);
        }
        tree::each_mut(&mut schema, &mut simplify);
        let mut schema = std::mem::take(tree::as_object(&mut schema));
        schema.entry("properties").or_insert_with(|| json!({}));
        Self { schema, wrapped }
    }
}

pub(super) fn wrap(mut schema: Value, field: &str) -> Value {
    // References start from the root.
    let defs = tree::as_object(&mut schema).remove("$defs");
    let mut wrapper = json!({
        "type": "object",
        "properties": { field: schema },
        "required": [field],
        "additionalProperties": false,
    });
    if let Some(defs) = defs {
        wrapper["$defs"] = defs;
    }
    wrapper
}

/// Says the same in other words, where a client would stumble.
fn simplify(schema: &mut Object) {
    // The 1.x SDK refuses the whole list of tools for one field whose schema is `true`.
    if let Some(Value::Object(fields)) = schema.get_mut("properties") {
        fields.values_mut().for_each(|field| _ = tree::as_object(field));
    }
    // Its validator warns of each `uint32`, which says no more than the bounds beside it.
    let format = schema.get("format").and_then(Value::as_str).unwrap_or_default();
    if schema.contains_key("minimum") && format.trim_start_matches('u').starts_with("int") {
        schema.remove("format");
    }
}
