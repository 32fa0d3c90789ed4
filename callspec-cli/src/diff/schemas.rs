//! Changes inside one input, output or error's data.

use std::collections::{HashSet, VecDeque};
use std::ptr;

use super::routes::by_name;
use super::rules::{self, Effect, Finding};
use super::variants::{self, Pairing, Variants, label};
use crate::contract::Contract;
use callspec::model::{Array, Field, Kind, Object, Schema, Types};

/// A change is listed in every place of a schema that holds up to this many types, and beyond that
/// only in the first: the number of places can double with each type.
const MAX_WEIGHT: usize = 200;

type Pair = (*const Schema, *const Schema);

/// Compares the schemas of two contracts.
pub struct Comparer<'a> {
    types: [&'a Types; 2],
    /// The pairs that hold no change, so that a type which many routes share is compared once.
    unchanged: HashSet<Pair>,
    /// Format 2 does not mark a `Patch`.
    sees_patches: bool,
}

impl<'a> Comparer<'a> {
    pub fn new(old: &'a Contract, new: &'a Contract) -> Self {
        let sees_patches = !old.is_format_2 && !new.is_format_2;
        Self { types: [&old.types, &new.types], unchanged: HashSet::new(), sees_patches }
    }

    /// Lists each change with its path, which begins with `root`.
    pub fn compare(
        &mut self,
        root: &str,
        old: &'a Schema,
        new: &'a Schema,
    ) -> Vec<(String, Finding)> {
        let mut walk = Walk {
            types: self.types,
            unchanged: &self.unchanged,
            sees_patches: self.sees_patches,
            queue: VecDeque::from([(root.to_owned(), old, new)]),
            is_heavy: self.types[0].weight(old).max(self.types[1].weight(new)) > MAX_WEIGHT,
            seen: HashSet::new(),
            found: Vec::new(),
        };
        while let Some((path, old, new)) = walk.queue.pop_front() {
            walk.schemas(&path, old, new);
        }
        let Walk { seen, found, .. } = walk;
        if found.is_empty() {
            self.unchanged.extend(seen);
        }
        found
    }
}

/// Goes breadth first, so that a change to a recursive type shows at its shortest path.
struct Walk<'a, 'c> {
    types: [&'a Types; 2],
    unchanged: &'c HashSet<Pair>,
    queue: VecDeque<(String, &'a Schema, &'a Schema)>,
    sees_patches: bool,
    is_heavy: bool,
    /// The pairs that have been compared.
    seen: HashSet<Pair>,
    found: Vec<(String, Finding)>,
}

impl<'a> Walk<'a, '_> {
    fn note(&mut self, path: &str, effect: Effect, message: impl Into<String>) {
        self.note_all(path, [effect.because(message)]);
    }

    fn note_all(&mut self, path: &str, findings: impl IntoIterator<Item = Finding>) {
        self.found.extend(findings.into_iter().map(|finding| (path.to_owned(), finding)));
    }

    fn schemas(&mut self, path: &str, old: &'a Schema, new: &'a Schema) {
        let (old, new) = (Variants::of(old, self.types[0]), Variants::of(new, self.types[1]));
        let Pairing { kept, removed, added } = variants::pair(&old.all, &new.all, self.types);
        let narrows = |variant: &&Schema| !new.admit(variant);
        let widens = |variant: &&Schema| !old.can_read(variant);

        if let ([], [from], [to]) = (&*kept, &*removed, &*added) {
            let message = format!("type changed from {} to {}", label(from), label(to));
            return self.note(path, Effect::new(narrows(from), widens(to)), message);
        }
        for variant in &removed {
            let message = match variant.kind {
                Kind::Null => "can no longer be null".to_owned(),
                _ => format!("variant {} removed", label(variant)),
            };
            self.note(path, Effect::new(narrows(variant), false), message);
        }
        for variant in &added {
            let message = match variant.kind {
                Kind::Null => "can now be null".to_owned(),
                _ => format!("variant {} added", label(variant)),
            };
            self.note(path, Effect::new(false, widens(variant)), message);
        }
        let has_choice = old.all.iter().filter(|variant| variant.kind != Kind::Null).count() > 1;
        let only_once = self.is_heavy || old.may_recur || new.may_recur;
        for (old, new) in kept {
            let pair = (ptr::from_ref(old), ptr::from_ref(new));
            if self.unchanged.contains(&pair) || !self.seen.insert(pair) && only_once {
                continue;
            }
            match &old.kind {
                Kind::Object(object) if has_choice && object.tags().next().is_some() => {
                    self.same_kind(&format!("{path}({})", label(old)), old, new);
                }
                _ => self.same_kind(path, old, new),
            }
        }
    }

    fn same_kind(&mut self, path: &str, old: &'a Schema, new: &'a Schema) {
        self.note_all(path, rules::unsupported(old, new));
        match (&old.kind, &new.kind) {
            (Kind::String(old), Kind::String(new)) => self.note_all(path, rules::texts(old, new)),
            (Kind::Number(old), Kind::Number(new)) => self.note_all(path, rules::numbers(old, new)),
            (Kind::Array(old), Kind::Array(new)) => self.arrays(path, old, new),
            (Kind::Object(old), Kind::Object(new)) => self.objects(path, old, new),
            _ => {}
        }
    }

    fn arrays(&mut self, path: &str, old: &'a Array, new: &'a Array) {
        let mut sizes = rules::sizes("length", old.size, new.size);
        // The length of a tuple is part of its shape, which clients do check.
        let loses_items = new.size.min < old.required() as u64;
        let gains_items =
            old.rest.is_never() && (!new.rest.is_never() || new.prefix.len() > old.prefix.len());
        let cuts_items =
            new.rest.is_never() && (!old.rest.is_never() || old.prefix.len() > new.prefix.len());
        // A list of one length may be a `[T; N]`, whose length a Rust client checks too.
        let was_fixed = old.size.max == Some(old.size.min) && old.size != new.size;
        if loses_items || gains_items || cuts_items {
            let tightens = cuts_items || sizes.iter().any(|size| size.effect == Effect::Narrows);
            let effect = Effect::new(tightens, loses_items || gains_items || was_fixed);
            sizes = vec![effect.because("length of the tuple changed")];
        } else if was_fixed {
            rules::widen(&mut sizes);
        }
        self.note_all(path, sizes);
        match (old.unique, new.unique) {
            (false, true) => self.note(path, Effect::Narrows, "items must now be unique"),
            (true, false) => self.note(path, Effect::Harmless, "items need no longer be unique"),
            _ => {}
        }
        let length = old.prefix.len().max(new.prefix.len());
        for index in 0..=length {
            let [old, new] = [old, new].map(|array| array.prefix.get(index).unwrap_or(&array.rest));
            if !old.is_never() && !new.is_never() {
                let step = if index < length { index.to_string() } else { String::new() };
                self.queue.push_back((format!("{path}[{step}]"), old, new));
            }
        }
    }

    fn objects(&mut self, path: &str, old: &'a Object, new: &'a Object) {
        for (name, old_field, new_field) in by_name(&old.fields, &new.fields) {
            let path = format!("{path}.{name}");
            match (old_field, new_field) {
                (Some(old), Some(new)) => self.fields(path, old, new),
                (Some(field), None) => self.field_removed(path, field, new),
                (None, Some(field)) => self.field_added(path, field, old),
                (None, None) => {}
            }
        }
        self.note_all(path, rules::sizes("number of entries", old.size, new.size));
        self.needs(path, old, new);
        self.entries(path, old, new);
    }

    fn needs(&mut self, path: &str, old: &Object, new: &Object) {
        let sides = [(new, old, Effect::Narrows, "now"), (old, new, Effect::Widens, "no longer")];
        for (with, without, effect, when) in sides {
            for (key, others) in &with.needs {
                let is_kept = |other: &&String| {
                    without.needs.get(key).is_some_and(|all| all.contains(*other))
                };
                // Where `key` itself comes or goes, that is the change to list.
                let both_have = |name: &String| {
                    without.fields.contains_key(name) || without.entries().is_some()
                };
                for other in others.iter().filter(|other| both_have(key) && !is_kept(other)) {
                    self.note(
                        &format!("{path}.{other}"),
                        effect,
                        format!("{when} required with `{key}`"),
                    );
                }
            }
        }
    }

    fn fields(&mut self, path: String, old: &'a Field, new: &'a Field) {
        match (old.required, new.required) {
            (false, true) => self.note(&path, Effect::Narrows, "now required"),
            (true, false) => self.note(&path, Effect::Widens, "now optional"),
            _ => {}
        }
        if self.sees_patches && old.schema.notes.patch != new.schema.notes.patch {
            let relation = if new.schema.notes.patch { "no longer" } else { "now" };
            self.note(&path, Effect::Narrows, format!("null {relation} means the same as absent"));
        }
        if let (Some(from), Some(to)) = (&old.schema.notes.default, &new.schema.notes.default)
            && from != to
        {
            self.note(&path, Effect::Harmless, format!("default changed from {from} to {to}"));
        }
        self.queue.push_back((path, &old.schema, &new.schema));
    }

    fn field_removed(&mut self, path: String, field: &'a Field, new: &'a Object) {
        // A server refuses a key that it does not know, or at best does nothing with it.
        let entries = new.stated_entries();
        self.note(
            &path,
            Effect::new(entries.is_none() || new.keys.is_some(), field.required),
            "field removed",
        );
        if let Some(entries) = entries {
            self.queue.push_back((path, &field.schema, entries));
        }
    }

    fn field_added(&mut self, path: String, field: &'a Field, old: &'a Object) {
        let message = if field.required { "required field added" } else { "optional field added" };
        let is_new_key = old.keys.is_some() || may_be_keyed_by_enum(old);
        self.note(&path, Effect::new(field.required, is_new_key), message);
        // To an old client, the new field is one more entry of the map.
        if let Some(entries) = old.stated_entries() {
            self.queue.push_back((path, entries, &field.schema));
        }
    }

    fn entries(&mut self, path: &str, old: &'a Object, new: &'a Object) {
        let is_closed = |object: &Object| object.rest.as_ref().is_some_and(Schema::is_never);
        match (is_closed(old), is_closed(new)) {
            (false, true) => return self.note(path, Effect::Narrows, "other keys are now refused"),
            (true, false) => {
                let effect = Effect::new(false, may_be_keyed_by_enum(old));
                return self.note(path, effect, "other keys are now allowed");
            }
            (true, true) => return,
            (false, false) => {}
        }
        let or_any = |schema: &'a Option<Schema>| schema.as_ref().unwrap_or(Schema::any());
        if old.rest.is_some() || new.rest.is_some() {
            self.queue.push_back((format!("{path}.*"), or_any(&old.rest), or_any(&new.rest)));
        }
        match (&old.keys, &new.keys) {
            (None, None) => {}
            (None, Some(_)) => self.note(path, Effect::Narrows, "keys are now restricted"),
            (Some(_), None) => self.note(path, Effect::Widens, "keys are no longer restricted"),
            (Some(old), Some(new)) => self.queue.push_back((format!("{path}(keys)"), old, new)),
        }
    }
}

/// A map whose keys are an enum is written as a closed object with an optional field for each.
fn may_be_keyed_by_enum(object: &Object) -> bool {
    let first = object.fields.values().next();
    first.is_some_and(|field| !field.required)
        && object.fields.values().all(|field| Some(field) == first)
        && object.rest.as_ref().is_some_and(Schema::is_never)
}
