//! Refusing an untagged enum that would lose fields.
//!
//! serde takes the first variant that it can read, and ignores keys beyond that variant's. With
//! `{ q }` before `{ q, page }`, a body that fits the second becomes the first, without its `page`.

use serde_json::Value;

use super::{TypeSchema, tree};

/// Runs before objects are closed, so that a closed one means `deny_unknown_fields`.
pub(super) fn check(schema: &TypeSchema) -> Result<(), String> {
    let parts = schema.defs.iter().map(|(name, def)| (name.as_str(), def));
    for (name, part) in parts.chain([("an enum in it", &schema.root)]) {
        let mut lost = None;
        tree::each(part, &mut |object| {
            let variants = object.get("anyOf").and_then(Value::as_array).into_iter().flatten();
            let variants: Vec<&Value> = variants
                .map(|variant| tree::reference(variant).map_or(variant, |key| &schema.defs[key]))
                .collect();
            for (index, later) in variants.iter().enumerate() {
                lost = lost
                    .or(variants[..index].iter().find_map(|earlier| lost_field(earlier, later)));
            }
        });
        if let Some(field) = lost {
            return Err(format!(
                "in `{name}`, an earlier untagged variant would take a body with `{field}` and drop that field: \
                 put the variant that has it first, or add `#[serde(deny_unknown_fields)]`"
            ));
        }
    }
    Ok(())
}

/// A field of `later`, if `earlier` is sure to take some body that has it.
fn lost_field<'a>(earlier: &Value, later: &'a Value) -> Option<&'a str> {
    let (own, fields) = (&earlier["properties"], later["properties"].as_object()?);
    let ignores_others =
        tree::has_type(earlier, "object") && earlier.get("additionalProperties").is_none();
    // Rules such as a length mean nothing to serde.
    let reads_alike = |own: &Value, other: &Value| {
        [
            "type",
            "$ref",
            "const",
            "enum",
            "anyOf",
            "oneOf",
            "items",
            "prefixItems",
            "properties",
            "additionalProperties",
            "format",
        ]
        .iter()
        .all(|keyword| own.get(keyword) == other.get(keyword))
    };
    let takes = ignores_others
        && tree::list(earlier, "required")
            .iter()
            .filter_map(Value::as_str)
            .all(|name| fields.contains_key(name))
        && fields
            .iter()
            .all(|(name, field)| own.get(name).is_none_or(|own| reads_alike(own, field)));
    fields.keys().find(|name| takes && own.get(name).is_none()).map(String::as_str)
}
