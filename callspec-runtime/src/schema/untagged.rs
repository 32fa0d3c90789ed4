//! Refusing an untagged enum that would lose data.
//!
//! serde takes the first variant that it can read, and ignores keys beyond that variant's. With
//! `{ q }` before `{ q, page }`, a body that fits the second becomes the first, without its `page`.

use serde_json::Value;

use super::{Defs, TypeSchema, tree};

/// How deep two variants are compared, which also ends recursion.
const MAX_DEPTH: usize = 4;

/// Runs before objects are closed, so that a closed one means `deny_unknown_fields`.
pub(super) fn check(schema: &TypeSchema) -> Result<(), String> {
    let parts = schema.defs.iter().map(|(name, def)| (name.as_str(), def));
    for (name, part) in parts.chain([("an enum in it", &schema.root)]) {
        let mut worst = Reading::Refused;
        tree::each(part, &mut |object| {
            let variants =
                object.get("anyOf").and_then(Value::as_array).map_or(&[][..], Vec::as_slice);
            for (index, later) in variants.iter().enumerate() {
                let readings = variants[..index]
                    .iter()
                    .map(|earlier| reading(earlier, later, &schema.defs, 0));
                worst = readings.fold(worst, Reading::max);
            }
        });
        let (harm, other_fix) = match worst {
            Reading::Drops(field) => (
                format!("a body with `{field}` and drop that field"),
                ", or add `#[serde(deny_unknown_fields)]`",
            ),
            Reading::FromList => ("a list and fill a struct from it".to_owned(), ""),
            _ => continue,
        };
        return Err(format!(
            "in `{name}`, an earlier untagged variant would take {harm}: put the later variant first{other_fix}"
        ));
    }
    Ok(())
}

/// The worst that serde can do with a value of one schema, when it reads it as another.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Reading<'a> {
    Refused,
    Whole,
    FromList,
    Drops(&'a str),
}

/// Rules such as a length play no part, as they mean nothing to serde. A schema without a type,
/// or a map, is a catch-all that is meant to get only what the others leave.
fn reading<'a>(reader: &'a Value, sent: &'a Value, defs: &'a Defs, depth: usize) -> Reading<'a> {
    if depth > MAX_DEPTH {
        return Reading::Refused;
    }
    let (reader, sent) = (resolve(reader, defs), resolve(sent, defs));
    let branches =
        |schema| [tree::list(schema, "oneOf"), tree::list(schema, "anyOf")].into_iter().flatten();
    let inside = |reader, sent| reading(reader, sent, defs, depth + 1);
    let both = |name| tree::has_type(reader, name) && tree::has_type(sent, name);

    if let Some(worst) = branches(reader).map(|branch| inside(branch, sent)).max() {
        // An enum that both variants share is checked by itself.
        if reader == sent { Reading::Whole } else { worst }
    } else if let Some(worst) = branches(sent).map(|branch| inside(reader, branch)).max() {
        worst
    } else if both("object") {
        objects(reader, sent, inside)
    } else if both("array") {
        if reader == sent { Reading::Whole } else { inside(&reader["items"], &sent["items"]) }
    } else if let Some(fields) = reader["properties"]
        .as_object()
        .filter(|fields| !fields.is_empty() && tree::has_type(sent, "array"))
    {
        let fills = fields.values().all(|field| inside(field, &sent["items"]) != Reading::Refused);
        if fills && sent["items"].is_object() { Reading::FromList } else { Reading::Refused }
    } else if scalars_overlap(reader, sent) {
        Reading::Whole
    } else {
        Reading::Refused
    }
}

fn resolve<'a>(schema: &'a Value, defs: &'a Defs) -> &'a Value {
    tree::reference(schema).map_or(schema, |key| resolve(&defs[key], defs))
}

fn objects<'a>(
    reader: &'a Value,
    sent: &'a Value,
    inside: impl Fn(&'a Value, &'a Value) -> Reading<'a>,
) -> Reading<'a> {
    let is_required =
        |schema, name: &str| tree::list(schema, "required").iter().any(|required| required == name);
    let mut needed = tree::list(reader, "required").iter().filter_map(Value::as_str);
    if needed.any(|name| sent["properties"].get(name).is_none()) {
        return Reading::Refused;
    }
    let mut worst = Reading::Whole;
    for (name, field) in sent["properties"].as_object().into_iter().flatten() {
        let reading = match (reader["properties"].get(name), reader.get("additionalProperties")) {
            (Some(own), _) => inside(own, field),
            (None, None) => Reading::Drops(name),
            (None, Some(others)) if *others == false => Reading::Refused,
            (None, Some(_)) => Reading::Whole,
        };
        if reading == Reading::Refused && (is_required(sent, name) || is_required(reader, name)) {
            return Reading::Refused;
        }
        worst = worst.max(reading);
    }
    worst
}

fn scalars_overlap(reader: &Value, sent: &Value) -> bool {
    let has = |schema, names: &[&str]| names.iter().any(|name| tree::has_type(schema, name));
    let kinds: [&[&str]; 4] = [&["null"], &["boolean"], &["integer", "number"], &["string"]];
    let choices = |schema| tree::list(schema, "enum").iter().chain(Value::get(schema, "const"));
    let other_format = has(reader, &["string"])
        && reader.get("format").is_some_and(|format| *format != sent["format"]);
    kinds.iter().any(|kind| has(reader, kind) && has(sent, kind))
        && !other_format
        && (choices(reader).count() == 0
            || choices(reader).any(|choice| choices(sent).any(|other| choice == other)))
}
