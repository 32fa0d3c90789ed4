//! Small repairs to single keywords.

use serde_json::{Value, json};

use super::patterns;
use super::tree::Object;
use crate::model::{SIGNED, UNSIGNED};

/// What a decimal type reads, with the `1E-7` that Python writes.
pub(crate) const INPUT_DECIMAL: &str = r"^-?\d+(\.\d+)?([eE][+-]?\d+)?$";
const SCHEMARS_DECIMAL: &str = r"^-?\d+(\.\d+)?([eE]\d+)?$";

pub(super) fn tidy(schema: &mut Object) {
    narrow_int_string(schema);
    if let Some(Value::String(pattern)) = schema.get_mut("pattern") {
        *pattern = match pattern.as_str() {
            SCHEMARS_DECIMAL => INPUT_DECIMAL.to_owned(),
            other => patterns::without_needless_escapes(other),
        };
    }
    bound_number(schema);
    demote_title(schema);
    plain_integer_keys(schema);
    if schema.get("description").is_some_and(|text| text == "") {
        schema.remove("description");
    }
}

/// An `IntString` is "a string or an integer, but not an integer" until its `range` has been added.
fn narrow_int_string(schema: &mut Object) {
    if schema.get("not") == Some(&json!({ "type": "integer" }))
        && let Some(Value::Array(types)) = schema.get_mut("type")
        && !types.contains(&json!("number"))
    {
        types.retain(|name| name != "integer");
        if let [only] = &types[..] {
            schema["type"] = only.clone();
        }
        schema.remove("not");
    }
}

/// schemars bounds only the 8- and 16-bit types, and lets a `range` widen even those.
fn bound_number(schema: &mut Object) {
    let Some((min, max)) = schema.get("format").and_then(Value::as_str).and_then(bounds_of_format)
    else {
        return;
    };
    if schema.get("type").is_some_and(|name| name != "string") {
        tighten(schema, "minimum", min);
        tighten(schema, "maximum", max);
    }
}

/// The range of the Rust type that a number's `format` names.
pub(super) fn bounds_of_format(format: &str) -> Option<(Value, Value)> {
    Some(match format {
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
    let Some(Value::Object(keys)) = schema.get_mut("patternProperties") else { return };
    for (loose, plain) in [(r"^\d+$", UNSIGNED), (r"^-?\d+$", SIGNED)] {
        if let Some(values) = keys.remove(loose) {
            keys.insert(plain.to_owned(), values);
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
