//! The values that the explorer fills a request with.
//!
//! Scalar would make its own, but it sends `""` for any string and ignores most rules, so that a
//! reader's first call would be a 400.

mod number;
mod text;

use serde_json::{Map, Value};

use crate::model::{Array, Kind, Object, Schema, TypeId, Types};

/// How many values an example may try. Nobody would read or edit a larger one.
const MAX_VALUES: usize = 2000;

/// A value that passes `schema`, if a small one can be found.
pub(super) fn of(schema: &Schema, types: &Types) -> Option<Value> {
    Search { types, inside: Vec::new(), depth: 0, left: MAX_VALUES }.value(schema, 0)
}

struct Search<'a> {
    types: &'a Types,
    /// The named types around the current value. To enter one again is a dead end, so a recursive
    /// type ends with an empty list, an absent field or another variant.
    inside: Vec<TypeId>,
    depth: usize,
    left: usize,
}

impl Search<'_> {
    /// Values with a different `nth` differ where they can, as the items of a set must.
    fn value(&mut self, schema: &Schema, nth: usize) -> Option<Value> {
        self.left = self.left.checked_sub(1)?;
        if let (0, Some(example)) = (nth, schema.notes.example.as_deref()) {
            return Some(example.clone());
        }
        match &schema.kind {
            Kind::Never => None,
            Kind::Null => Some(Value::Null),
            Kind::Any => Some(nth.into()),
            Kind::Boolean => Some(nth.is_multiple_of(2).into()),
            Kind::Literal(value) => Some(value.clone()),
            Kind::Number(rules) => number::of(rules, nth).map(Value::Number),
            Kind::String(rules) => text::of(rules, nth).map(Value::String),
            Kind::Array(array) => self.deeper(|search| search.list(array, nth)),
            Kind::Object(object) => self.deeper(|search| search.object(object, nth)),
            Kind::Union(options) => self.alternative(options, nth),
            Kind::Named(id) if self.inside.contains(id) => None,
            Kind::Named(id) => {
                self.inside.push(*id);
                let value = self.value(&self.types[*id].schema, nth);
                self.inside.pop();
                value
            }
        }
    }

    fn deeper(&mut self, make: impl FnOnce(&mut Self) -> Option<Value>) -> Option<Value> {
        self.depth += 1;
        let value = make(self);
        self.depth -= 1;
        value
    }

    /// `null` is the last resort. A decimal is easier to read as a number than as text.
    fn alternative(&mut self, options: &[Schema], nth: usize) -> Option<Value> {
        let mut some: Vec<_> = options.iter().filter(|it| it.kind != Kind::Null).collect();
        let null = (some.len() < options.len()).then_some(Value::Null);
        some.sort_by_key(|option| !matches!(option.kind, Kind::Number(_)));
        let start = if matches!(some.first()?.kind, Kind::Literal(_)) { nth } else { 0 };
        let mut turns = some.iter().cycle().skip(start).take(some.len());
        turns.find_map(|option| self.value(option, nth)).or(null)
    }

    fn list(&mut self, array: &Array, nth: usize) -> Option<Value> {
        let mut items = Vec::new();
        for index in 0..array.size.min.max(1).min(array.size.max.unwrap_or(u64::MAX)) {
            let schema = array.prefix.get(items.len()).unwrap_or(&array.rest);
            match self.value(schema, if array.unique { nth + items.len() } else { nth }) {
                Some(item) => items.push(item),
                None if index < array.size.min => return None,
                None => break,
            }
        }
        Some(items.into())
    }

    fn object(&mut self, object: &Object, nth: usize) -> Option<Value> {
        let mut members = Map::new();
        for (name, field) in object.fields.iter().filter(|(_, field)| field.required) {
            members.insert(name.clone(), self.value(&field.schema, nth)?);
        }
        // A made-up value for an optional field, such as an idempotency key, may change what a call
        // means. But `{}` would show a reader nothing to edit.
        let is_bare = members.is_empty() && self.depth == 1;
        for (name, field) in object.fields.iter().filter(|(_, field)| !field.required) {
            let notes = &field.schema.notes;
            let default = notes.default.as_deref().cloned().filter(|it| !it.is_null());
            let value = match notes.example.as_deref().cloned().or(default) {
                _ if notes.deprecated => None,
                None if is_bare => self.value(&field.schema, nth),
                given => given,
            };
            members.extend(value.map(|value| (name.clone(), value)));
        }
        let needed = object.needs.iter().filter(|(name, _)| members.contains_key(*name));
        for name in needed.flat_map(|(_, others)| others).collect::<Vec<_>>() {
            if !members.contains_key(name) {
                members.insert(name.clone(), self.value(&object.fields.get(name)?.schema, nth)?);
            }
        }
        for index in 0..object.size.min.saturating_sub(members.len() as u64) as usize {
            let key = match &object.keys {
                Some(keys) => self.value(keys, index)?.as_str()?.to_owned(),
                None => format!("key{}", index + 1),
            };
            members.insert(key, self.value(object.entries()?, nth)?);
        }
        Some(members.into())
    }
}
