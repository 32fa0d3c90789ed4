//! A tool's schemas, in the form that all clients take: one plain object at the root.

use serde_json::{Value, json};

use crate::schema::TypeSchema;
use crate::schema::tree::{self, Object};

/// The keywords that say what a result is made of. The others say which values it may have.
const STRUCTURE: [&str; 15] = [
    "$defs",
    "$ref",
    "additionalProperties",
    "allOf",
    "anyOf",
    "const",
    "deprecated",
    "description",
    "enum",
    "items",
    "prefixItems",
    "properties",
    "required",
    "title",
    "type",
];

/// The schema of a tool's arguments or of its result.
pub(super) struct ToolSchema {
    pub(super) json: Value,
    /// Whether the route's own value is the only field of an object that was made for it.
    pub(super) is_wrapped: bool,
}

impl ToolSchema {
    pub(super) fn of_arguments(input: &TypeSchema) -> Self {
        Self::new(input, "input", drop_integer_format)
    }

    /// A client checks a result against this schema, and throws away one that fails, when the work
    /// has been done. Nothing holds an output to its rules, and clients read some in their own way:
    /// to them, 19.99 is no multiple of 0.01. So they are told only the structure.
    pub(super) fn of_result(output: &TypeSchema) -> Self {
        Self::new(output, "result", keep_structure)
    }

    /// `field` is the name under which a value is wrapped, if it has to be.
    fn new(of: &TypeSchema, field: &str, adapt: fn(&mut Object)) -> Self {
        let mut json = of.standalone();
        // Older revisions want an object, and the APIs of models refuse a union at the root.
        let is_wrapped = json["type"] != "object"
            || tree::COMBINATORS.iter().any(|keyword| json.get(keyword).is_some());
        if is_wrapped {
            json = wrap(json, field);
        }
        tree::each_mut(&mut json, &mut |schema| {
            adapt(schema);
            // The 1.x SDK refuses the whole list of tools for one field whose schema is `true`.
            if let Some(Value::Object(fields)) = schema.get_mut("properties") {
                fields.values_mut().for_each(|field| _ = tree::as_object(field));
            }
        });
        tree::as_object(&mut json).entry("properties").or_insert_with(|| json!({}));
        Self { json, is_wrapped }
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

/// Validators warn of each `uint32`, which says no more than the bounds beside it.
fn drop_integer_format(schema: &mut Object) {
    let format = schema.get("format").and_then(Value::as_str).unwrap_or_default();
    if schema.contains_key("minimum") && format.trim_start_matches('u').starts_with("int") {
        schema.remove("format");
    }
}

fn keep_structure(schema: &mut Object) {
    // Without their rules, two variants may both fit.
    if let Some(variants) = schema.remove("oneOf") {
        schema.insert("anyOf".to_owned(), variants);
    }
    // The keys of a map lose their pattern, and its values keep their schema.
    if let Some(Value::Object(patterns)) = schema.remove("patternProperties") {
        let mut values: Vec<Value> = patterns.into_values().collect();
        values.extend(schema.remove("additionalProperties").filter(|others| *others != false));
        let values = if values.len() == 1 { values.remove(0) } else { json!({ "anyOf": values }) };
        schema.insert("additionalProperties".to_owned(), values);
    }
    // The 1.x SDK reads draft 7, where `items` would hold for the items of `prefixItems` too.
    if schema.contains_key("prefixItems") {
        schema.remove("items");
    }
    schema.retain(|keyword, _| STRUCTURE.contains(&keyword.as_str()));
}
