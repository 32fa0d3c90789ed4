//! Schemas as the data by which a client trims inputs and checks replies: see `runtime/shape.ts`.

use super::reserved::OBJECT_MEMBERS;
use super::syntax::{self, property};
use crate::contract::Error;
use crate::print::Refer;
use callspec::model::{Array, Kind, Object, Schema};

pub fn print(schema: &Schema, refer: Refer<'_>) -> String {
    match &schema.kind {
        Kind::Any => syntax::string("unknown"),
        Kind::Null => syntax::string("null"),
        Kind::Boolean => syntax::string("boolean"),
        Kind::Number(number) if number.integer => syntax::string("integer"),
        Kind::Number(_) => syntax::string("number"),
        Kind::String(_) => syntax::string("string"),
        Kind::Never => union(&[], refer),
        Kind::Literal(_) => union(std::slice::from_ref(schema), refer),
        Kind::Union(options) => union(options, refer),
        Kind::Array(array) => print_array(array, refer),
        Kind::Object(object) => print_object(object, refer),
        Kind::Named(id) => refer(*id),
    }
}

/// One property of an `ErrorSpecs`.
pub fn error(code: &str, error: &Error, refer: Refer<'_>) -> String {
    let mut spec = Vec::new();
    if let Some(data) = &error.data {
        spec.push(property("data", &print(data, refer)));
        if !error.requires_data {
            spec.push(property("dataRequired", "false"));
        }
    }
    record_entry(code, &syntax::object(spec), "ErrorSpec")
}

/// TypeScript takes the expected type of a key such as `constructor` from `Object`, not the record.
pub fn record_entry(key: &str, value: &str, ty: &str) -> String {
    if OBJECT_MEMBERS.contains(&key) {
        property(key, &format!("{value} as {ty}"))
    } else {
        property(key, value)
    }
}

fn union(options: &[Schema], refer: Refer<'_>) -> String {
    let (mut literals, mut shapes) = (Vec::new(), Vec::new());
    for option in options {
        match &option.kind {
            Kind::Literal(value) => literals.push(syntax::literal(value)),
            _ => shapes.push(print(option, refer)),
        }
    }
    if !literals.is_empty() {
        shapes.insert(0, syntax::object([property("enum", &syntax::array(literals))]));
    }
    match shapes.len() {
        1 => shapes.remove(0),
        _ => syntax::object([property("anyOf", &syntax::array(shapes))]),
    }
}

fn print_array(array: &Array, refer: Refer<'_>) -> String {
    let mut shape = Vec::new();
    if !array.prefix.is_empty() {
        let prefix = array.prefix.iter().map(|item| print(item, refer));
        shape.push(property("prefix", &syntax::array(prefix)));
        shape.push(property("required", &array.required().to_string()));
    }
    let items = (!array.rest.is_never()).then(|| print(&array.rest, refer));
    shape.push(property("items", items.as_deref().unwrap_or("null")));
    syntax::object(shape)
}

fn print_object(object: &Object, refer: Refer<'_>) -> String {
    let (mut required, mut optional) = (Vec::new(), Vec::new());
    for (name, field) in &object.fields {
        let group = if field.required { &mut required } else { &mut optional };
        group.push(record_entry(name, &print(&field.schema, refer), "Shape"));
    }
    let mut shape = vec![property("fields", &syntax::object(required))];
    if !optional.is_empty() {
        shape.push(property("optional", &syntax::object(optional)));
    }
    if let Some(entries) = object.entries() {
        shape.push(property("entries", &print(entries, refer)));
    }
    syntax::object(shape)
}
