//! Refusing a body of which serde silently dropped a part.
//!
//! A flattened `Option<Cap>` becomes `None` whenever `Cap` cannot be read. The schema catches a field
//! of the wrong type, but not half a `Cap`, since schemars makes all its fields optional, nor a value
//! that only its own `Deserialize` refuses. Either would be a payment with no cap.
//!
//! Nothing tells which fields belong to such a group, so they are tested: the body is read again with
//! a field spoiled. If an error that serde dropped before is now gone, the spoiled field cut short a
//! group that had failed anyway, and its value was lost.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use jsonschema::JsonType;
use jsonschema::json::{JsonTextNode, Node, NodeIdentity, Object};

use super::cursor::Cursor;
use super::de::Reader;
use super::misread::{self, Tally};
use super::path::{self, Step};
use super::plan::ANY;
use super::shape::{Id, Shapes, Union};
use super::{Fill, explain, messages};
use crate::err::{self, ValidationError};

/// The fields of one object that may belong to a group which serde can drop.
pub(super) struct Suspects {
    /// For each, whether an untagged enum in it makes errors that mean no harm.
    fields: BTreeMap<String, bool>,
    /// Those that are optional to the schema for no visible reason, so perhaps required by serde.
    unexplained: Vec<String>,
}

pub(super) fn suspects(shapes: &Shapes) -> BTreeMap<Id, Suspects> {
    let all = below(shapes, shapes.root);
    let unions = || all.iter().flat_map(|id| &shapes[*id].unions);
    let variants: BTreeSet<Id> =
        unions().flat_map(|union| optional_variants(shapes, union)).collect();
    let is_noisy = |field| {
        below(shapes, field).iter().any(|id| shapes[*id].unions.iter().any(|union| union.untagged))
    };

    let suspects = |&id: &Id| {
        let shape = &shapes[id];
        let is_optional = |name: &String| !shape.requires(name);
        let fields =
            || shape.fields.iter().filter(|(name, _)| is_optional(name) || variants.contains(&id));
        let unexplained = fields().filter(|(name, field)| {
            is_optional(name)
                && !shapes[**field].has_default
                && !shapes.admits(**field, JsonType::Null)
        });
        let unexplained = unexplained.map(|(name, _)| name.clone()).collect();
        let fields: BTreeMap<_, _> =
            fields().map(|(name, field)| (name.clone(), is_noisy(*field))).collect();
        (!fields.is_empty()).then_some((id, Suspects { fields, unexplained }))
    };
    all.iter().filter_map(suspects).collect()
}

/// A flattened `Option` of an enum is a union whose last object has only the fields of all the others.
fn optional_variants(shapes: &Shapes, union: &Union) -> Vec<Id> {
    let Some((none, variants)) = union.branches.split_last().filter(|_| union.untagged) else {
        return Vec::new();
    };
    let none = shapes.resolve(*none);
    let extends_none = |variant: &&Id| {
        none.required.iter().all(|name| shapes[**variant].fields.contains_key(name))
    };
    variants
        .iter()
        .filter(extends_none)
        .copied()
        .filter(|_| none.types == [JsonType::Object])
        .collect()
}

fn below(shapes: &Shapes, id: Id) -> BTreeSet<Id> {
    let (mut seen, mut queue) = (BTreeSet::new(), vec![id]);
    while let Some(id) = queue.pop() {
        if seen.insert(id) {
            queue.extend(shapes[id].below());
        }
    }
    seen
}

/// Runs only after serde has dropped an error, which most types never make it do.
pub(super) fn check(
    shapes: &Shapes,
    suspects: &BTreeMap<Id, Suspects>,
    text: &str,
    fill: &mut dyn Fill,
) -> Result<(), ValidationError> {
    if suspects.is_empty() {
        return Ok(());
    }
    let document = super::parse(text)?;
    // The values of each suspect field, across all the objects that have it.
    let mut present = BTreeMap::<Id, BTreeMap<&str, Vec<NodeIdentity>>>::new();
    let faults = explain::walk(shapes, document.root(), &mut |id, object, _| {
        let Some(Suspects { fields, .. }) = suspects.get(&id) else { return };
        for (key, value) in object.as_object().iter().flat_map(Object::members) {
            if let Some((name, _)) = fields.get_key_value(&*key) {
                present.entry(id).or_default().entry(name).or_default().extend(value.identity());
            }
        }
    });
    if faults.is_some() || present.is_empty() {
        return faults.map_or(Ok(()), Err);
    }
    let mut read = |spoiled: &[NodeIdentity]| {
        let spoiled: HashSet<_> = spoiled.iter().copied().collect();
        let mut cursor = Cursor::unchecked(text);
        cursor.spoiled = Some(&spoiled);
        misread::tally(text.len(), || fill.fill(Reader { cursor: &mut cursor, plan: ANY }))
    };
    let Some(before) = read(&[]) else { return Ok(()) };

    let mut lost = Vec::new();
    for (id, fields) in &present {
        let Suspects { fields: noisy, unexplained } = &suspects[id];
        // A field is in no such group if spoiling it fails the whole read.
        let is_quiet = fields.iter().all(|(name, values)| !noisy[*name] || read(values).is_none());
        for (name, values) in fields {
            let mut cause = |values: &[NodeIdentity]| {
                let after = read(values)?;
                // A value that is refused more than once was offered to the variants of an enum.
                let is_other =
                    is_quiet && after.other < before.other && after.spoiled <= values.len();
                missing_sibling(&before, &after, unexplained).map(Some).or(is_other.then_some(None))
            };
            if cause(values).is_some() {
                let lengths: Vec<usize> = (1..values.len()).collect();
                let first = lengths.partition_point(|length| cause(&values[..*length]).is_none());
                lost.push((*name, values[first], cause(&values[first..=first]).flatten()));
            }
        }
    }
    if lost.is_empty() { Ok(()) } else { Err(locate(shapes, document.root(), &lost)) }
}

/// One of `fields` that serde missed less often after spoiling than before.
fn missing_sibling(before: &Tally, after: &Tally, fields: &[String]) -> Option<&'static str> {
    let is_rarer = |(field, count): &(&&str, &usize)| {
        after.missing.get(*field).unwrap_or(&0) < count && fields.iter().any(|name| name == *field)
    };
    before.missing.iter().find(is_rarer).map(|(field, _)| *field)
}

/// Each lost value comes with its key, and with the sibling that its group lacked, if any.
fn locate(
    shapes: &Shapes,
    root: JsonTextNode<'_>,
    lost: &[(&str, NodeIdentity, Option<&str>)],
) -> ValidationError {
    let mut errors = BTreeMap::new();
    explain::walk(shapes, root, &mut |_, object, path| {
        // Spoiling any earlier field of the group also hides the bad one, so it is the last.
        let mut culprits = BTreeMap::new();
        for (_, value) in object.as_object().iter().flat_map(Object::members) {
            let here = lost.iter().filter(|(_, lost, _)| value.identity() == Some(*lost));
            culprits.extend(here.map(|(name, _, missing)| (*missing, missing.unwrap_or(name))));
        }
        for (missing, name) in culprits {
            let key = path::key(path.iter().chain([&Step::Key(name.into())]));
            errors.insert(
                key,
                if missing.is_some() { messages::REQUIRED } else { messages::INVALID },
            );
        }
    });
    err::validation(errors)
}
