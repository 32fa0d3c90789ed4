//! Keeping out of the documents the defaults that would make them differ from run to run.

use serde_json::Value;

use super::{SchemaFn, TypeSchema, generate, tree};

/// Unix time from 2020 to 2038, in seconds.
const RECENT: std::ops::Range<u64> = 1_577_836_800..i32::MAX as u64;

/// Drops a default that differs between two runs of schemars, such as a fresh id. One such as
/// `today` is the same in both, so any that looks like a moment is dropped as well.
pub(super) fn drop_unstable(schema: &mut TypeSchema, source: SchemaFn) -> Result<(), String> {
    let first = defaults(schema);
    if first.is_empty() {
        return Ok(());
    }
    let second = defaults(&mut generate::with_references(source, schema.direction)?);
    let mut stable = first.iter().zip(&second).map(|(one, other)| one == other && !has_moment(one));
    for part in schema.parts_mut() {
        tree::each_mut(part, &mut |object| {
            if object.contains_key("default") && stable.next() != Some(true) {
                object.remove("default");
            }
        });
    }
    Ok(())
}

/// Whether a value holds a date, a time of day, or a recent Unix time in any usual unit.
fn has_moment(value: &Value) -> bool {
    match value {
        Value::String(text) => {
            let outline = text.replace(|it: char| it.is_ascii_digit(), "0");
            ["0000-00", "0000/00", "00/0000", "00.00.0000", "00:00:00"]
                .iter()
                .any(|it| outline.contains(it))
        }
        Value::Number(number) => number.as_u64().is_some_and(|number| {
            [1, 1_000, 1_000_000, 1_000_000_000]
                .iter()
                .any(|unit| RECENT.contains(&(number / unit)))
        }),
        Value::Array(items) => items.iter().any(has_moment),
        Value::Object(members) => members.values().any(has_moment),
        Value::Null | Value::Bool(_) => false,
    }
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
