//! Enums in the forms from which generators make readable code.
//!
//! A generator calls the first member of an unnamed `oneOf` something like `PaymentType0`. So each
//! variant that is an object becomes a component, and a tagged enum gets its discriminator.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::components::pascal_case;
use crate::model::{Direction, Mark, Reader, Schema, Types, Union, Variant};
use crate::schema::tree;

/// `store` keeps a variant's schema under its name, and gives the link to it.
pub(super) fn name_variants(schema: &mut Value, mut store: impl FnMut(&str, Value) -> String) {
    let keyword = if schema.get("oneOf").is_some() { "oneOf" } else { "anyOf" };
    let variants: Vec<Value> = tree::list(schema, keyword).iter().flat_map(one_by_one).collect();
    if variants.is_empty() {
        return;
    }
    if variants.iter().all(is_word) {
        tree::as_object(schema).remove(keyword);
        return list_words(schema, &variants);
    }

    let (nulls, variants): (Vec<_>, Vec<_>) =
        variants.into_iter().partition(|it| it["type"] == "null");
    let Some((outlines, types)) = outlines(&variants) else { return };
    let union = Union::new(&outlines, &types);
    let (mut members, mut mapping) = (Vec::new(), BTreeMap::new());
    for (variant, Variant { name, mark, .. }) in variants.into_iter().zip(&union.variants) {
        if variant["type"] != "object" {
            members.push(variant);
            continue;
        }
        let link = store(&pascal_case(name), variant);
        members.push(json!({ "$ref": link }));
        if let Some(Mark::Tag(_, Value::String(value))) = mark {
            mapping.insert(value, link);
        }
    }
    members.extend(nulls);
    if let Some(tag) = union.tag().filter(|_| mapping.len() == members.len()) {
        schema["discriminator"] = json!({ "propertyName": tag, "mapping": mapping });
    }
    schema[keyword] = members.into();
}

/// The variants in the typed model, less the named types in them, which tell no variant apart.
fn outlines(variants: &[Value]) -> Option<(Vec<Schema>, Types)> {
    let mut variants = variants.to_vec();
    for variant in &mut variants {
        tree::each_mut(variant, &mut |object| drop(object.remove("$ref")));
    }
    let mut reader = Reader::default();
    let outlines = variants.iter().map(|it| reader.read(it, Direction::Output, "a variant").ok());
    let outlines = outlines.collect::<Option<_>>()?;
    Some((outlines, reader.finish()))
}

/// schemars puts the unit variants that have no doc comment together, in one `enum`.
fn one_by_one(variant: &Value) -> Vec<Value> {
    let words = tree::list(variant, "enum");
    if *variant == json!({ "type": "string", "enum": words }) {
        words.iter().map(|word| json!({ "type": "string", "const": word })).collect()
    } else {
        vec![variant.clone()]
    }
}

/// Whether a variant is one fixed string.
fn is_word(variant: &Value) -> bool {
    variant["const"].is_string()
}

/// One `enum`, which has no place for the doc comments of its members but its own description.
fn list_words(schema: &mut Value, variants: &[Value]) {
    schema["type"] = "string".into();
    schema["enum"] = variants.iter().map(|variant| variant["const"].clone()).collect();
    let line = |variant: &Value| {
        let mark = if variant["deprecated"] == true { " (deprecated)" } else { "" };
        let text = variant["description"].as_str().map(|it| format!(": {it}")).unwrap_or_default();
        let notes = format!("{mark}{}", text.replace('\n', "\n  "));
        let word = variant["const"].as_str().filter(|_| !notes.is_empty())?;
        Some(format!("- `{word}`{notes}"))
    };
    let lines = variants.iter().filter_map(line).collect::<Vec<_>>().join("\n");
    if !lines.is_empty() {
        let own = schema["description"].as_str().unwrap_or_default();
        schema["description"] = format!("{own}\n\n{lines}").trim_start().into();
    }
}
