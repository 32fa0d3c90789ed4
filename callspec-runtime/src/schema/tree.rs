//! Walking a schema without mistaking data, such as a default or a field's name, for a keyword.

use std::collections::BTreeSet;

use serde_json::{Map, Value};

use super::Defs;

pub(crate) type Object = Map<String, Value>;

/// Keywords that describe and do not constrain.
pub(crate) const ANNOTATIONS: [&str; 11] = [
    "title",
    "description",
    "default",
    "examples",
    "deprecated",
    "readOnly",
    "writeOnly",
    "$comment",
    "x-integer",
    "x-message",
    "x-patch",
];

/// Keywords whose subschemas apply to the same value as their parent.
pub(crate) const COMBINATORS: [&str; 3] = ["allOf", "oneOf", "anyOf"];

/// How a keyword holds subschemas.
enum Holds {
    One,
    List,
    Map,
}

fn holds(keyword: &str) -> Option<Holds> {
    match keyword {
        "items"
        | "additionalProperties"
        | "unevaluatedProperties"
        | "unevaluatedItems"
        | "propertyNames"
        | "contains"
        | "not"
        | "if"
        | "then"
        | "else"
        | "contentSchema" => Some(Holds::One),
        "allOf" | "oneOf" | "anyOf" | "prefixItems" => Some(Holds::List),
        "properties" | "patternProperties" | "dependentSchemas" | "$defs" => Some(Holds::Map),
        _ => None,
    }
}

/// The direct subschemas, each with its keyword.
pub(crate) fn children_mut(schema: &mut Value) -> Vec<(&str, &mut Value)> {
    let mut children = Vec::new();
    for (keyword, value) in schema.as_object_mut().into_iter().flatten() {
        let with_keyword = |child| (keyword.as_str(), child);
        match (holds(keyword), value) {
            (Some(Holds::One), one) => children.push(with_keyword(one)),
            (Some(Holds::List), Value::Array(list)) => {
                children.extend(list.iter_mut().map(with_keyword))
            }
            (Some(Holds::Map), Value::Object(map)) => {
                children.extend(map.values_mut().map(with_keyword))
            }
            _ => {}
        }
    }
    children
}

/// Visits `schema` and then every schema below it.
pub(crate) fn each_mut(schema: &mut Value, visit: &mut impl FnMut(&mut Object)) {
    if let Value::Object(object) = schema {
        visit(object);
    }
    for (_, child) in children_mut(schema) {
        each_mut(child, visit);
    }
}

/// The same, less those that only test a value, such as a `not`. Loosening or closing one of those
/// would not loosen or close the whole.
pub(crate) fn each_rule_mut(schema: &mut Value, visit: &mut impl FnMut(&mut Object)) {
    if let Value::Object(object) = schema {
        visit(object);
    }
    for (keyword, child) in children_mut(schema) {
        if !["not", "if", "then", "else", "contains", "dependentSchemas"].contains(&keyword) {
            each_rule_mut(child, visit);
        }
    }
}

/// Visits `schema` and then every schema below it.
pub(crate) fn each<'a>(schema: &'a Value, visit: &mut impl FnMut(&'a Object)) {
    let Value::Object(object) = schema else { return };
    visit(object);
    for (keyword, value) in object {
        match (holds(keyword), value) {
            (Some(Holds::One), one) => each(one, visit),
            (Some(Holds::List), Value::Array(list)) => {
                list.iter().for_each(|child| each(child, visit))
            }
            (Some(Holds::Map), Value::Object(map)) => {
                map.values().for_each(|child| each(child, visit))
            }
            _ => {}
        }
    }
}

/// Whether `schema`, or any schema below it, passes the test.
pub(super) fn any(schema: &Value, test: impl Fn(&Object) -> bool) -> bool {
    let mut found = false;
    each(schema, &mut |object| found |= test(object));
    found
}

pub(crate) fn reference(schema: &Value) -> Option<&str> {
    schema.get("$ref")?.as_str()
}

pub(crate) fn rewrite_references(schema: &mut Value, mut rewrite: impl FnMut(&str) -> String) {
    each_mut(schema, &mut |object| {
        if let Some(Value::String(target)) = object.get_mut("$ref") {
            *target = rewrite(target);
        }
    });
}

/// The keys of the definitions that `schema` refers to directly.
pub(crate) fn references(schema: &Value) -> Vec<&str> {
    let mut found = Vec::new();
    each(schema, &mut |object| found.extend(object.get("$ref").and_then(Value::as_str)));
    found
}

/// The keys of the definitions that `schema` leads to.
pub(super) fn reachable(schema: &Value, defs: &Defs) -> BTreeSet<String> {
    let mut seen = BTreeSet::new();
    let mut queue = references(schema);
    while let Some(key) = queue.pop() {
        if seen.insert(key.to_owned()) {
            queue.extend(defs.get(key).map(|def| references(def)).unwrap_or_default());
        }
    }
    seen
}

/// The items of a keyword that holds a list, or none.
pub(crate) fn list<'a>(schema: &'a Value, keyword: &str) -> &'a [Value] {
    schema.get(keyword).and_then(Value::as_array).map_or(&[], Vec::as_slice)
}

pub(crate) fn has_type(schema: &Value, name: &str) -> bool {
    names(&schema["type"], name)
}

/// Whether the value of a `type` is this name, or a list with it.
pub(super) fn names(types: &Value, name: &str) -> bool {
    types == name || types.as_array().is_some_and(|all| all.iter().any(|one| one == name))
}

pub(super) fn is_anything(schema: &Value) -> bool {
    let is_note = |keyword: &String| ANNOTATIONS.contains(&keyword.as_str());
    *schema == true || schema.as_object().is_some_and(|object| object.keys().all(is_note))
}

/// The variants that serde tries in turn: an `anyOf` beyond a mere `Option`.
pub(super) fn untagged(schema: &Object) -> Option<&[Value]> {
    match &schema.get("anyOf")?.as_array()?[..] {
        [_, none] if none["type"] == "null" => None,
        variants => Some(variants),
    }
}

/// Sets a keyword. If it is there with a list or a table, adds to that.
pub(super) fn add(schema: &mut Object, keyword: &str, value: &Value) {
    match (schema.entry(keyword).or_insert_with(|| value.clone()), value) {
        (Value::Array(items), Value::Array(more)) => {
            let more: Vec<_> = more.iter().filter(|item| !items.contains(item)).cloned().collect();
            items.extend(more);
        }
        (Value::Object(table), Value::Object(more)) => {
            more.iter().for_each(|(key, value)| add(table, key, value));
        }
        _ => {}
    }
}

/// Takes `Option<Named>` as `Named`.
pub(crate) fn without_null(schema: &Value) -> Option<&Value> {
    match list(schema, "anyOf") {
        [some, none] if none["type"] == "null" => Some(some),
        _ => None,
    }
}

/// Turns `true` and `false` into objects that mean the same.
pub(crate) fn as_object(schema: &mut Value) -> &mut Object {
    match schema {
        Value::Object(_) => {}
        Value::Bool(false) => *schema = serde_json::json!({ "not": {} }),
        _ => *schema = Value::Object(Object::new()),
    }
    schema.as_object_mut().expect("made an object above")
}
