//! Small repairs to single keywords.

use serde_json::Value;

use super::tree::{self, Object};
use super::{TypeSchema, generate};
use crate::schema::SchemaFn;
use crate::types::{SIGNED, UNSIGNED};

pub(super) fn tidy(schema: &mut Object) {
    bound_number(schema);
    demote_title(schema);
    plain_integer_keys(schema);
    if schema.get("description").is_some_and(|text| text == "") {
        schema.remove("description");
    }
}

/// schemars bounds only the 8- and 16-bit types, and lets a `range` widen even those.
fn bound_number(schema: &mut Object) {
    let Some((min, max)) = schema.get("format").and_then(bounds_of_format) else { return };
    if schema.get("type").is_some_and(|name| name != "string") {
        tighten(schema, "minimum", min);
        tighten(schema, "maximum", max);
    }
}

/// The range of the Rust type that a number's `format` names.
pub(super) fn bounds_of_format(format: &Value) -> Option<(Value, Value)> {
    Some(match format.as_str()? {
        "int8" => (i8::MIN.into(), i8::MAX.into()),
        "int16" => (i16::MIN.into(), i16::MAX.into()),
        "int32" => (i32::MIN.into(), i32::MAX.into()),
        "int64" | "int" => (i64::MIN.into(), i64::MAX.into()),
        "uint8" => (0.into(), u8::MAX.into()),
        "uint16" => (0.into(), u16::MAX.into()),
        "uint32" => (0.into(), u32::MAX.into()),
        "uint64" | "uint" => (0.into(), u64::MAX.into()),
        // `f32::MAX` as JSON writes it, which is a little more than its exact value.
        "float" => ((-3.402_823_5e38).into(), 3.402_823_5e38.into()),
        _ => return None,
    })
}

/// Sets a `min…` or `max…` keyword, unless the schema already has a stricter one.
pub(super) fn tighten(schema: &mut Object, keyword: &str, bound: Value) {
    let stricter =
        |known: f64, new: f64| if keyword.starts_with("min") { known >= new } else { known <= new };
    match (schema.get(keyword).and_then(Value::as_f64), bound.as_f64()) {
        (Some(known), Some(new)) if stricter(known, new) => {}
        _ => drop(schema.insert(keyword.to_owned(), bound)),
    }
}

/// `"7"` and `"07"` would be one key of a map, so only the first is read.
fn plain_integer_keys(schema: &mut Object) {
    let Some(Value::Object(patterns)) = schema.get_mut("patternProperties") else { return };
    for (loose, plain) in [(r"^\d+$", UNSIGNED), (r"^-?\d+$", SIGNED)] {
        if let Some(values) = patterns.remove(loose) {
            patterns.insert(plain.to_owned(), values);
        }
    }
}

/// `title` is kept for the names of types, so a doc comment's heading joins its description.
fn demote_title(schema: &mut Object) {
    if let Some(Value::String(title)) = schema.remove("title") {
        let description = match schema.get("description").and_then(Value::as_str) {
            Some(rest) => format!("{title}\n\n{rest}"),
            None => title,
        };
        schema.insert("description".to_owned(), description.into());
    }
}

/// A default such as a fresh id or the time would make the documents differ from run to run.
pub(super) fn drop_unstable_defaults(
    schema: &mut TypeSchema,
    source: SchemaFn,
) -> Result<(), String> {
    let first = defaults(schema);
    if first.is_empty() {
        return Ok(());
    }
    let second = defaults(&mut generate::with_references(source, schema.direction)?);
    let mut stable = first.iter().zip(&second).map(|(first, second)| first == second);
    for part in schema.parts_mut() {
        tree::each_mut(part, &mut |object| {
            if object.contains_key("default") && stable.next() != Some(true) {
                object.remove("default");
            }
        });
    }
    Ok(())
}

/// Every default, after putting those of sets in order.
fn defaults(schema: &mut TypeSchema) -> Vec<Value> {
    let mut found = Vec::new();
    for part in schema.parts_mut() {
        tree::each_mut(part, &mut |object| {
            if object.contains_key("uniqueItems")
                && let Some(Value::Array(set)) = object.get_mut("default")
            {
                set.sort_by_cached_key(Value::to_string);
            }
            found.extend(object.get("default").cloned());
        });
    }
    found
}
