//! The alternatives of a schema, and which old one became which new one.
//!
//! Pairing goes by looks. A wrong pair can make a safe change seem breaking, but not the reverse,
//! as the two are then compared in full.

use std::cmp::{Ordering, Reverse};
use std::collections::{HashMap, HashSet, VecDeque};
use std::mem::discriminant;

use serde_json::Value;

use super::rules;
use callspec::model::{Bound, Kind, Object, Schema, Types, order};

/// Leftovers are each held against all the others, which is not worth it beyond this many pairs.
const MAX_TRIALS: usize = 100_000;

#[derive(Debug)]
pub struct Variants<'a> {
    /// None of them is a union, a named type or `Never`.
    pub all: Vec<&'a Schema>,
    /// Whether a type that holds itself was met on the way to them.
    pub may_recur: bool,
}

impl<'a> Variants<'a> {
    pub fn of(schema: &'a Schema, types: &'a Types) -> Self {
        let may_recur = schema.mentions().any(|id| types[id].cycle.is_some());
        Self { all: types.alternatives(schema), may_recur }
    }

    /// Whether a client that knows these variants can read `other`. It checks no mere rule.
    pub fn can_read(&self, other: &Schema) -> bool {
        let is_text =
            |own: &&Schema| matches!(&own.kind, Kind::String(text) if rules::is_any_string(text));
        let is_word = matches!(other.kind, Kind::Literal(Value::String(_)));
        is_word && self.all.iter().any(is_text) || self.admit(other)
    }

    /// Whether one of the variants surely admits every value of `other`.
    pub fn admit(&self, other: &Schema) -> bool {
        let mut plain = self.all.iter().filter(|own| own.unsupported.is_empty());
        plain.any(|own| match (&own.kind, &other.kind) {
            (Kind::Any, _) | (Kind::Null, Kind::Null) => true,
            (Kind::Boolean, Kind::Literal(value)) => value.is_boolean(),
            (Kind::Literal(own), Kind::Literal(other)) => own == other,
            (Kind::String(text), Kind::Literal(Value::String(word))) => {
                let length = word.chars().count() as u64;
                let fits = (text.size.min..=text.size.max.unwrap_or(u64::MAX)).contains(&length);
                fits && text.patterns.is_empty() && text.formats.is_empty()
            }
            (Kind::Number(number), Kind::Literal(Value::Number(value))) => {
                let within = |bound: &Option<Bound>, side| {
                    bound.as_ref().is_none_or(|bound| {
                        let order = order(value, &bound.value);
                        order == side || order.is_eq() && !bound.exclusive
                    })
                };
                (!number.integer || !value.is_f64())
                    && number.multiple_of.is_empty()
                    && within(&number.min, Ordering::Greater)
                    && within(&number.max, Ordering::Less)
            }
            _ => false,
        })
    }
}

#[derive(Debug, Default)]
pub struct Pairing<'a> {
    pub kept: Vec<(&'a Schema, &'a Schema)>,
    pub removed: Vec<&'a Schema>,
    pub added: Vec<&'a Schema>,
}

pub fn pair<'a>(old: &[&'a Schema], new: &[&'a Schema], types: [&Types; 2]) -> Pairing<'a> {
    let mut pairing = Pairing { kept: Vec::new(), removed: old.to_vec(), added: new.to_vec() };
    // A lone struct is the same struct, however much of it has changed.
    if let ([old], [new]) = (old, new)
        && matches!((&old.kind, &new.kind), (Kind::Object(_), Kind::Object(_)))
    {
        return Pairing { kept: vec![(old, new)], ..Pairing::default() };
    }
    pairing.pair_by_outline(types);
    if pairing.removed.len() * pairing.added.len() <= MAX_TRIALS {
        pairing.pair_by_likeness();
    }
    pairing
}

impl Pairing<'_> {
    fn pair_by_outline(&mut self, types: [&Types; 2]) {
        let mut waiting = HashMap::<_, VecDeque<usize>>::new();
        for (index, new) in self.added.iter().enumerate() {
            waiting.entry(outline(new)).or_default().push_back(index);
        }
        let mut taken = HashSet::new();
        self.removed.retain(|old| {
            let Some(alike) = waiting.get_mut(&outline(old)) else {
                return true;
            };
            // Among lookalikes, an untouched variant is found even if the order has changed.
            let same = alike
                .iter()
                .take(16)
                .position(|index| looks_the_same(old, self.added[*index], types));
            let Some(index) = alike.remove(same.unwrap_or(0)) else {
                return true;
            };
            taken.insert(index);
            self.kept.push((old, self.added[index]));
            false
        });
        let left = self.added.iter().enumerate().filter(|(index, _)| !taken.contains(index));
        self.added = left.map(|(_, new)| *new).collect();
    }

    fn pair_by_likeness(&mut self) {
        let is_lone = self.removed.len() == 1 && self.added.len() == 1;
        self.removed.retain(|old| {
            let scores = self.added.iter().enumerate().filter_map(|(index, new)| {
                let score = match (&old.kind, &new.kind) {
                    (Kind::Object(old), Kind::Object(new)) => likeness(old, new, is_lone)?,
                    (Kind::Literal(_), _) => return None,
                    (old, new) => (discriminant(old) == discriminant(new)).then_some(0)?,
                };
                Some((score, Reverse(index)))
            });
            let Some((_, Reverse(index))) = scores.max() else {
                return true;
            };
            self.kept.push((old, self.added.remove(index)));
            false
        });
    }
}

/// Whether two schemas are equal, with named types going by their names, as their ids differ.
fn looks_the_same(old: &Schema, new: &Schema, types: [&Types; 2]) -> bool {
    old.descendants().zip(new.descendants()).all(|(old, new)| match (&old.kind, &new.kind) {
        (Kind::Named(old), Kind::Named(new)) => types[0][*old].name == types[1][*new].name,
        (Kind::Object(old), Kind::Object(new)) => old.fields.keys().eq(new.fields.keys()),
        (Kind::Array(old), Kind::Array(new)) => old.size == new.size,
        (Kind::Union(old), Kind::Union(new)) => old.len() == new.len(),
        (old, new) => old == new,
    })
}

/// How many fields two objects share, unless they are plainly different variants.
fn likeness(old: &Object, new: &Object, is_lone: bool) -> Option<usize> {
    let clashes = |(name, value)| new.tags().any(|(own, other)| own == name && other != value);
    let shared = old.fields.keys().filter(|name| new.fields.contains_key(*name)).count();
    // An object of one field is, as a rule, the variant that the field names.
    let are_wrappers = old.fields.len() == 1 && new.fields.len() == 1;
    (!old.tags().any(clashes) && (shared > 0 || is_lone && !are_wrappers)).then_some(shared)
}

/// What stays the same when only the inside of a variant changes.
fn outline(schema: &Schema) -> (String, Vec<&String>) {
    match &schema.kind {
        Kind::Object(object) => (label(schema), object.fields.keys().collect()),
        _ => (label(schema), Vec::new()),
    }
}

/// What a variant is called in a path or a message.
pub fn label(schema: &Schema) -> String {
    let name = match &schema.kind {
        Kind::Literal(value) => return value.to_string(),
        Kind::Object(object) => match (object.tags().next(), object.fields.keys().next()) {
            (Some((name, value)), _) => return format!("{name}={value}"),
            (None, Some(only)) if object.fields.len() == 1 => return format!("{{{only}}}"),
            _ => "object",
        },
        Kind::Null => "null",
        Kind::Boolean => "boolean",
        Kind::Number(number) if number.integer => "integer",
        Kind::Number(_) => "number",
        Kind::String(_) => "string",
        Kind::Array(_) => "array",
        Kind::Any | Kind::Never | Kind::Union(_) | Kind::Named(_) => "any value",
    };
    name.to_owned()
}
