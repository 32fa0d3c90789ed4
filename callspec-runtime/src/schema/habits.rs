//! What a type's `Deserialize` does that its schema does not show, and that the check must mind.

use std::collections::{BTreeSet, HashSet};
use std::sync::{Arc, OnceLock};

use serde_json::Value;

use super::{Direction, ReadFn, SchemaFn, TypeSchema, objects, probe, tree, untagged};
use crate::json::read::watch::Filter;
use crate::json::read::{Cause, Found};
use crate::model::Object;

#[derive(Clone, Debug, Default)]
pub(crate) struct Habits {
    /// The fields that serde leaves out, and goes on, if their values are refused: those of a
    /// flattened `Option`, and those of an untagged variant that a later variant does without.
    pub(crate) droppable: BTreeSet<String>,
    /// Whether serde makes errors in reading a good body, as it tries the variants of an enum.
    pub(super) has_untagged: bool,
    /// Those of its errors then that could pass for a type's refusal.
    trials: HashSet<Cause>,
    /// Whether the type holds itself, and has an enum that serde copies the value of.
    pub(crate) copies_at_each_level: bool,
    pub(super) source: Option<SchemaFn>,
    /// Made when a body first has an unknown key.
    written: OnceLock<Vec<Written>>,
}

/// An object as `Serialize` writes it, with some fields under `skip_deserializing`.
#[derive(Clone, Debug)]
struct Written {
    skipped: Vec<String>,
    others: Vec<String>,
}

impl Habits {
    /// The errors that serde does not make in the course of reading a good value.
    pub(crate) fn telling(&self) -> Filter {
        let (has_untagged, trials) = (self.has_untagged, self.trials.clone());
        Arc::new(move |cause| match cause {
            Cause::Refused(_) => true,
            Cause::Missing(_) | Cause::NoVariant => false,
            Cause::Mismatch(_, found) if *found != Found::Form => !trials.contains(cause),
            _ => !has_untagged,
        })
    }

    /// Whether `key` is a `skip_deserializing` field of the type behind `object`.
    pub(crate) fn skips(&self, object: &Object, key: &str) -> bool {
        let written = self.written.get_or_init(|| self.source.map(written).unwrap_or_default());
        written.iter().any(|Written { skipped, others }| {
            skipped.iter().any(|name| name == key)
                && others.iter().all(|name| object.fields.contains_key(name))
        })
    }
}

impl TypeSchema {
    /// Must come before flattened enums are multiplied out, after which they look like any other.
    pub(super) fn note_enums(&mut self) {
        let has = |test: fn(&tree::Object) -> bool| self.parts().any(|part| tree::any(part, test));
        let has_untagged = has(|object| tree::untagged(object).is_some());
        let has_flattened = has(|object| objects::is_mixed(object) && !object.contains_key("$ref"));
        self.habits.has_untagged = has_untagged;
        self.habits.copies_at_each_level =
            (has_untagged || has_flattened) && !self.recursive().is_empty();
    }

    /// Amends the schema by what `read` does. The error says how serde would lose or mix up values.
    pub(super) fn learn_habits(&mut self, read: Option<ReadFn>) -> Result<(), String> {
        let lessons = read.map(|read| probe::learn(self, probe::Read::Input(read)));
        let lessons = lessons.transpose()?.unwrap_or_default();
        let mut droppable = lessons.droppable;
        if self.habits.has_untagged {
            droppable.extend(untagged::check(self, &lessons.unkept)?);
        }
        if let Some(problem) = lessons.problems.into_iter().next() {
            return Err(problem);
        }
        for (place, fields) in &lessons.overlaps {
            if let Some(field) = fields.intersection(&droppable).next() {
                return Err(format!(
                    "in {place}, serde may drop `{field}` unseen, as an untagged enum beside it has variants \
                     that refuse each other's values: flatten an `AllOrNone<T>` in place of an `Option<T>`, \
                     or add `#[serde(deny_unknown_fields)]` to the enum that has `{field}`, or tag the other"
                ));
            }
        }
        (self.habits.droppable, self.habits.trials) = (droppable, lessons.trials);
        Ok(())
    }
}

fn written(source: SchemaFn) -> Vec<Written> {
    let mut found = Vec::new();
    for part in TypeSchema::of(source, Direction::Output).iter().flat_map(TypeSchema::parts) {
        tree::each(part, &mut |object| {
            let fields =
                || object.get("properties").and_then(Value::as_object).into_iter().flatten();
            let names = |is_skipped: bool| -> Vec<String> {
                let fields =
                    fields().filter(|(_, field)| (field["readOnly"] == true) == is_skipped);
                fields.map(|(name, _)| name.clone()).collect()
            };
            found.push(Written { skipped: names(true), others: names(false) });
        });
    }
    found.retain(|object| !object.skipped.is_empty());
    found
}
