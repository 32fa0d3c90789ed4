//! Holding JSON to the shape of a type, though a newer server has added fields to it.
//!
//! The JSON reader skips them, even for a struct with `deny_unknown_fields`. But serde reads a tagged
//! enum or a flattened struct from a copy of its own, out of that reader's sight, and there it
//! refuses `{"kind":"circle","radius":1,"colour":"red"}` for its `colour`. So a value that is refused
//! is read once more, without the fields that its schema does not name.

use std::ptr;

use crate::json::path::ROOT;
use crate::json::{Content, Node, ReadError, quoted};
use crate::model::{Kind, Object, Schema, Types};
use crate::schema::{Direction, SchemaFn, TypeSchema};

pub(super) fn read<T>(
    schema: Option<SchemaFn>,
    json: &str,
    read: &dyn Fn(&str) -> Result<T, ReadError>,
) -> Result<T, ReadError> {
    read(json).or_else(|refusal| {
        let known = schema.and_then(|schema| known_fields(schema, json));
        known.and_then(|known| read(&known).ok()).ok_or(refusal)
    })
}

/// A fault of a value as a whole.
pub(super) fn unfit(message: &'static str) -> ReadError {
    ReadError::Unfit { key: ROOT.to_owned(), message }
}

fn known_fields(schema: SchemaFn, json: &str) -> Option<String> {
    let value = Node::parse(json).ok()?;
    let (types, root) = TypeSchema::of(schema, Direction::Output).ok()?.model().ok()?;
    Some(copy(&types, &[&root], &value))
}

/// The text of `value` with only the fields that one of `schemas` has.
fn copy(types: &Types, schemas: &[&Schema], value: &Node<'_>) -> String {
    let mut options: Vec<_> =
        schemas.iter().flat_map(|schema| types.alternatives(schema)).collect();
    // Variants that hold one type would otherwise multiply it at each level.
    options.sort_by_key(|option| ptr::from_ref(*option));
    options.dedup_by_key(|option| ptr::from_ref(*option));
    let (is_open, objects) =
        (options.iter().any(|option| option.kind == Kind::Any), tagged_alike(&options, value));
    match &value.content {
        Content::Array(items) if !is_open => {
            let item = |(index, item)| copy(types, &of_item(&options, index), item);
            format!("[{}]", items.iter().enumerate().map(item).collect::<Vec<_>>().join(","))
        }
        Content::Object(members) if !is_open && !objects.is_empty() => {
            let members = members.iter().filter_map(|(key, member)| {
                let schemas = of_member(&objects, key);
                let is_known = !schemas.is_empty();
                is_known.then(|| format!("{}:{}", quoted(key), copy(types, &schemas, member)))
            });
            format!("{{{}}}", members.collect::<Vec<_>>().join(","))
        }
        _ => value.text.to_owned(),
    }
}

fn of_item<'a>(options: &[&'a Schema], index: usize) -> Vec<&'a Schema> {
    let of = |option: &&'a Schema| match &option.kind {
        Kind::Array(array) => Some(array.prefix.get(index).unwrap_or(&array.rest)),
        _ => None,
    };
    options.iter().filter_map(of).collect()
}

/// The objects among `options` whose tags, if they have any, are those of `value`.
fn tagged_alike<'a>(options: &[&'a Schema], value: &Node<'_>) -> Vec<&'a Object> {
    let is_given = |(name, tag)| value.get(name).is_some_and(|given| given.equals(tag));
    let of = |option: &&'a Schema| match &option.kind {
        Kind::Object(object) if object.tags().all(is_given) => Some(&**object),
        _ => None,
    };
    options.iter().filter_map(of).collect()
}

fn of_member<'a>(objects: &[&'a Object], key: &str) -> Vec<&'a Schema> {
    let of = |object: &&'a Object| {
        object.fields.get(key).map(|field| &field.schema).or_else(|| object.entries())
    };
    objects.iter().filter_map(of).collect()
}
