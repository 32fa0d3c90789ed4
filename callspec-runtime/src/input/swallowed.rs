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
use super::shape::{Id, Shapes};
use super::{Fill, explain, messages};
use crate::err::{self, ValidationError};

/// Which of an object's dropped errors mean that data was lost.
#[derive(Clone)]
pub(super) struct Signs {
    /// Fields that are optional to the schema for no visible reason.
    missing: Vec<String>,
    /// Any other error, unless an untagged enum inside could be what made it.
    others: bool,
}

/// For each object with optional fields, what to look for when one of them is spoiled.
pub(super) fn signs(shapes: &Shapes) -> BTreeMap<Id, Signs> {
    let signs = |id: Id| {
        let shape = &shapes[id];
        let optional = || shape.fields.iter().filter(|(name, _)| !shape.required.contains(name));
        let unexplained =
            |field: Id| !shapes[field].has_default && !shapes.admits(field, JsonType::Null);
        optional().next()?;
        let missing: Vec<_> = optional()
            .filter(|(_, field)| unexplained(**field))
            .map(|(name, _)| name.clone())
            .collect();
        let others = !below(shapes, id)
            .iter()
            .any(|id| shapes[*id].unions.iter().any(|union| union.untagged));
        (others || !missing.is_empty()).then_some((id, Signs { missing, others }))
    };
    below(shapes, shapes.root).into_iter().filter_map(signs).collect()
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
    signs: &BTreeMap<Id, Signs>,
    text: &str,
    fill: &mut Fill<'_>,
) -> Result<(), ValidationError> {
    if signs.is_empty() {
        return Ok(());
    }
    let document = super::parse(text.as_bytes())?;
    let root = document.root();
    // The values of each optional field, across all the objects that have it.
    let mut suspects = BTreeMap::<(Id, &str), Vec<NodeIdentity>>::new();
    let faults = explain::walk(shapes, root, &mut |id, object, _| {
        let optional = shapes[id]
            .fields
            .keys()
            .filter(|name| signs.contains_key(&id) && !shapes[id].required.contains(name));
        for name in optional {
            if let Some(value) = member(object, name) {
                suspects.entry((id, name)).or_default().push(value);
            }
        }
    });
    if let Some(faults) = faults {
        return Err(faults);
    }
    if suspects.is_empty() {
        return Ok(());
    }
    let mut read = |spoiled: &[NodeIdentity]| {
        let spoiled: HashSet<_> = spoiled.iter().copied().collect();
        let mut cursor = Cursor::unchecked(text);
        cursor.spoiled = Some(&spoiled);
        misread::tally(text.len(), || fill(Reader { cursor: &mut cursor, plan: ANY }))
    };
    let Some(before) = read(&[]) else { return Ok(()) };

    let mut lost = Vec::new();
    for ((id, name), values) in &suspects {
        let mut vanished = |values: &[NodeIdentity]| vanished(&before, &read(values)?, &signs[id]);
        if vanished(values).is_some() {
            let lengths: Vec<usize> = (1..=values.len()).collect();
            let first = lengths
                .partition_point(|length| vanished(&values[..*length]).is_none())
                .min(values.len() - 1);
            lost.push((*name, values[first], vanished(&values[first..=first]).flatten()));
        }
    }
    if lost.is_empty() { Ok(()) } else { Err(locate(shapes, root, &lost)) }
}

fn member(object: JsonTextNode<'_>, name: &str) -> Option<NodeIdentity> {
    object.as_object()?.members().find(|(key, _)| key == name)?.1.identity()
}

/// A telling error that was made less often after spoiling than before.
fn vanished(before: &Tally, after: &Tally, signs: &Signs) -> Option<Option<&'static str>> {
    let tells = |cause: &Option<&str>| {
        signs.others || cause.is_some_and(|field| signs.missing.iter().any(|name| name == field))
    };
    let fewer = |(cause, count): &(&Option<&str>, &usize)| {
        tells(cause) && after.get(cause).unwrap_or(&0) < count
    };
    before.iter().find(fewer).map(|(cause, _)| *cause)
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
