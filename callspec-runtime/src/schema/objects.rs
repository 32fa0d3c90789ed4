//! Making every object plain, so that it can be closed.
//!
//! For a flattened enum, schemars writes an object with some fields here and others in a `oneOf`.
//! Neither part can refuse unknown keys, as neither knows them all. Multiplied out, it is a union
//! of whole objects, which is also the form that client generators read best.

use serde_json::{Value, json};

use super::tree::{self, Object};
use super::{Defs, TypeSchema};

/// Far more than any real type, yet few enough to check quickly.
const MAX_ALTERNATIVES: usize = 4096;
const MAX_DEPTH: usize = 128;

const EXTRA: [&str; 2] = ["additionalProperties", "unevaluatedProperties"];

/// Keywords that may name further properties which this pass cannot see.
const CONDITIONALS: [&str; 2] = ["if", "dependentSchemas"];

pub(super) fn multiply_out(schema: &mut TypeSchema) -> Result<(), String> {
    if schema.parts().any(|part| tree::any(part, is_mixed)) {
        let defs = schema.defs.clone();
        schema.parts_mut().try_for_each(|part| rewrite(part, &defs, 0))?;
    }
    Ok(())
}

/// Whether a schema describes an object both by itself and through others.
pub(super) fn is_mixed(schema: &Object) -> bool {
    let has = |keyword: &&str| schema.contains_key(*keyword);
    (schema.get("type").is_some_and(|name| name == "object")
        || has(&"properties")
        || EXTRA.iter().any(has))
        && (has(&"$ref") || tree::COMBINATORS.iter().any(has))
}

fn rewrite(schema: &mut Value, defs: &Defs, depth: usize) -> Result<(), String> {
    if depth > MAX_DEPTH {
        return Err(
            "its schema never ends: remove `inline` from the type that contains itself".to_owned()
        );
    }
    if let Value::Object(object) = schema
        && is_mixed(object)
    {
        let notes: Object =
            tree::ANNOTATIONS.iter().filter_map(|note| object.remove_entry(*note)).collect();
        let mut exclusive = true;
        let mut plain = alternatives(schema, defs, &mut exclusive)?;
        *schema = match plain.len() {
            1 => plain.remove(0).into(),
            _ => json!({ if exclusive { "oneOf" } else { "anyOf" }: plain }),
        };
        tree::as_object(schema).extend(notes);
    }
    tree::children_mut(schema)
        .into_iter()
        .try_for_each(|(_, child)| rewrite(child, defs, depth + 1))
}

/// The plain objects of which a value must fit one.
fn alternatives(schema: &Value, defs: &Defs, exclusive: &mut bool) -> Result<Vec<Object>, String> {
    let mut own = tree::as_object(&mut schema.clone()).clone();
    own.retain(|keyword, _| keyword != "$ref" && !tree::COMBINATORS.contains(&keyword.as_str()));

    let mut factors: Vec<Vec<Object>> = vec![as_objects(own)];
    for part in tree::reference(schema)
        .map(|key| &*defs[key])
        .into_iter()
        .chain(tree::list(schema, "allOf"))
    {
        factors.push(alternatives(part, defs, exclusive)?);
    }
    for keyword in ["oneOf", "anyOf"].into_iter().filter(|keyword| schema.get(keyword).is_some()) {
        *exclusive &= keyword == "oneOf";
        let branches =
            tree::list(schema, keyword).iter().map(|branch| alternatives(branch, defs, exclusive));
        factors.push(branches.collect::<Result<Vec<_>, _>>()?.concat());
    }
    factors.into_iter().try_fold(vec![Object::new()], |product, factor: Vec<Object>| {
        if product.len() * factor.len() > MAX_ALTERNATIVES {
            return Err(format!(
                "its flattened enums combine in over {MAX_ALTERNATIVES} ways: give some a field of their own"
            ));
        }
        Ok(product.iter().flat_map(|left| factor.iter().map(|right| merge(left, right))).collect())
    })
}

/// What serde makes of a value that has to be part of an object: a unit variant becomes
/// `{"Name": null}`, a unit adds nothing, and anything else is impossible.
fn as_objects(mut schema: Object) -> Vec<Object> {
    match schema.get("type").and_then(Value::as_str) {
        None | Some("object") => vec![schema],
        Some("null") => {
            schema.remove("type");
            vec![schema]
        }
        Some(_) => {
            let listed = schema.get("enum").and_then(Value::as_array).into_iter().flatten();
            let names = listed.chain(schema.get("const")).filter_map(Value::as_str);
            let unit = |name: &str| json!({ "properties": { name: { "type": "null" } }, "required": [name] });
            names.filter_map(|name| unit(name).as_object().cloned()).collect()
        }
    }
}

fn merge(left: &Object, right: &Object) -> Object {
    let mut merged = left.clone();
    for (keyword, value) in right {
        let conditional = CONDITIONALS
            .iter()
            .any(|keyword| left.contains_key(*keyword) || right.contains_key(*keyword));
        // In a plain object the two mean the same.
        let keyword = if keyword == EXTRA[1] && !conditional { EXTRA[0] } else { keyword };
        match (keyword, merged.get_mut(keyword), value) {
            (_, None, _) => drop(merged.insert(keyword.to_owned(), value.clone())),
            ("required" | "dependentRequired", ..) => tree::add(&mut merged, keyword, value),
            (
                "properties" | "patternProperties",
                Some(Value::Object(fields)),
                Value::Object(more),
            ) => {
                for (name, field) in more {
                    let known = fields.entry(name).or_insert_with(|| field.clone());
                    if known != field {
                        *known = json!({ "allOf": [known, field] });
                    }
                }
            }
            ("additionalProperties", Some(extra), _) if *extra == false => *extra = value.clone(),
            _ => {}
        }
    }
    merged
}

/// Makes each object refuse the keys that it does not have, unless it says what to do with them.
pub(super) fn close(schema: &mut Object) {
    let has = |keyword: &&str| schema.contains_key(*keyword);
    let is_object = schema.get("type").is_some_and(|types| tree::names(types, "object"));
    // Only a schema that was written by hand says something of keys without listing any.
    let is_by_hand = !has(&"properties") && ["required", "propertyNames"].iter().any(has);
    if is_object && !is_by_hand && !EXTRA.iter().any(has) {
        let conditional = CONDITIONALS.iter().any(has);
        schema.insert(EXTRA[usize::from(conditional)].to_owned(), false.into());
    }
}
