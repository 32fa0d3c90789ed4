//! Refusing an untagged enum that serde would misread.
//!
//! serde takes the first variant that it can read, and ignores keys beyond that variant's. With
//! `{ q }` before `{ q, page }`, a body that fits the second becomes the first, without its `page`.
//! Nor does serde know the rules: with an email address before any other text, all text is an address.

use std::iter;

use serde_json::Value;

use super::rules::RULES;
use super::tree::{self, Object};
use super::{Defs, TypeSchema, tidy};
use crate::types::is_int_string;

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
        let problem = match worst {
            Reading::Refused | Reading::Whole => continue,
            Reading::Breaks(rule) => format!(
                "a value of a later one against its own `{rule}`, since serde knows no rules: tag the enum, \
                 or move that rule from the schema into the variant's `Deserialize`"
            ),
            Reading::FromList => {
                "a list and fill a struct from it: put the later variant first".to_owned()
            }
            Reading::Drops(field) => format!(
                "a body with `{field}` and drop that field: put the later variant first, \
                 or add `#[serde(deny_unknown_fields)]`"
            ),
        };
        return Err(format!("in `{name}`, an earlier untagged variant would take {problem}"));
    }
    Ok(())
}

/// The worst that serde can do with a value of one schema, when it reads it as another.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Reading<'a> {
    Refused,
    Whole,
    /// It reads a value that breaks this rule.
    Breaks(&'static str),
    FromList,
    Drops(&'a str),
}

/// A schema without a type, or a map, is a catch-all that is meant to get only what the others leave.
/// So it loses no field to them, but it still lets values past their rules.
fn reading<'a>(reader: &'a Value, sent: &'a Value, defs: &'a Defs, depth: usize) -> Reading<'a> {
    if depth > MAX_DEPTH {
        return Reading::Refused;
    }
    let (own, other) = (layers(reader, defs), layers(sent, defs));
    let (plain_reader, plain_sent) = (own[own.len() - 1], other[other.len() - 1]);
    let is_map = plain_sent.get("additionalProperties").is_some_and(|values| *values != false)
        && plain_sent.get("properties").is_none();
    let by_structure = structure(plain_reader, plain_sent, defs, depth);

    let mut broken = None;
    if is_anything(plain_sent) || is_map && plain_reader.get("properties").is_some() {
        let below = tree::reachable(reader, defs);
        for part in below.iter().map(|key| &defs[key]).chain([reader]) {
            tree::each(part, &mut |object| broken = broken.or(rules(object).next()));
        }
    } else if by_structure == Reading::Whole {
        broken = own.iter().filter_map(|layer| layer.as_object()).find_map(|layer| {
            rules(layer).find(|rule| other.iter().all(|sent| sent.get(rule) != layer.get(*rule)))
        });
    }
    broken.map_or(by_structure, |rule| by_structure.max(Reading::Breaks(rule)))
}

/// A schema and what it refers to, the plain one last. A field's own rules stand beside its `$ref`.
fn layers<'a>(schema: &'a Value, defs: &'a Defs) -> Vec<&'a Value> {
    iter::successors(Some(schema), |schema| tree::reference(schema).map(|key| &defs[key])).collect()
}

/// The rules of a schema, less those that come from a type which keeps them by itself.
fn rules(schema: &Object) -> impl Iterator<Item = &'static str> {
    let get = |keyword: &str| schema.get(keyword).unwrap_or(&Value::Null);
    let comes_from_type = move |rule: &str| match rule {
        // `Uuid`, `Url`, dates and the widths of numbers.
        "format" => get(rule) != "email",
        // `IntString`, and decimals, which may be numbers too.
        "pattern" => {
            is_int_string(schema)
                || get("type").as_array().is_some_and(|all| all.contains(&"number".into()))
        }
        // `char`
        "minLength" | "maxLength" => get("minLength") == 1 && get("maxLength") == 1,
        // Arrays and tuples.
        "minItems" | "maxItems" => get("minItems") == get("maxItems"),
        _ => tidy::bounds_of_format(get("format"))
            .is_some_and(|(min, max)| [min, max].contains(get(rule))),
    };
    let all = RULES.into_iter().chain(["format"]);
    all.filter(move |rule| schema.contains_key(*rule) && !comes_from_type(rule))
}

/// What becomes of a value by the types and fields alone.
fn structure<'a>(reader: &'a Value, sent: &'a Value, defs: &'a Defs, depth: usize) -> Reading<'a> {
    let branches =
        |schema| [tree::list(schema, "oneOf"), tree::list(schema, "anyOf")].into_iter().flatten();
    let inside = |reader, sent| reading(reader, sent, defs, depth + 1);
    let both = |name| tree::has_type(reader, name) && tree::has_type(sent, name);

    if is_anything(reader) || is_anything(sent) {
        Reading::Whole
    } else if let Some(worst) = branches(reader).map(|branch| inside(branch, sent)).max() {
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

fn is_anything(schema: &Value) -> bool {
    let is_note = |keyword: &String| tree::ANNOTATIONS.contains(&keyword.as_str());
    *schema == true || schema.as_object().is_some_and(|object| object.keys().all(is_note))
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
        && reader
            .get("format")
            .is_some_and(|format| format != "email" && *format != sent["format"]);
    kinds.iter().any(|kind| has(reader, kind) && has(sent, kind))
        && !other_format
        && (choices(reader).count() == 0
            || choices(reader).any(|choice| choices(sent).any(|other| choice == other)))
}
