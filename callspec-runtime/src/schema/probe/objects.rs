//! Probing the fields of an object.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::samples::{self, ATTEMPTS};
use super::site::{Outcome, Site};
use super::{Origin, Probe};
use crate::json::path::Step;
use crate::json::quoted;
use crate::json::read::Cause;
use crate::model::{Field, Kind, Object, Schema};
use crate::types::PLAIN_STRUCT;

/// Some of an object's fields with samples. Its tags are first, so that no content is buffered.
#[derive(Clone)]
pub(super) struct Members<'a> {
    tags: String,
    fields: Vec<Sampled<'a>>,
}

#[derive(Clone)]
struct Sampled<'a> {
    name: &'a str,
    schema: &'a Schema,
    attempt: usize,
    text: Option<String>,
}

impl<'a> Members<'a> {
    fn tags_of(object: &Object) -> Self {
        let tags = object.tags().map(|(name, tag)| format!("{}:{tag},", quoted(name))).collect();
        Self { tags, fields: Vec::new() }
    }

    /// The text before and after the value of `key`, which comes first.
    pub(super) fn around(&self, key: &str) -> (String, String) {
        let others =
            self.written().filter(|(name, _)| *name != key).map(|(_, it)| format!(",{it}"));
        (format!("{{{}{}:", self.tags, quoted(key)), others.chain(["}".to_owned()]).collect())
    }

    pub(super) fn text(&self) -> String {
        let all: String = self.written().map(|(_, member)| member + ",").collect();
        format!("{{{}}}", (self.tags.clone() + &all).trim_end_matches(','))
    }

    fn written(&self) -> impl Iterator<Item = (&str, String)> {
        let member = |it: &Sampled<'a>| {
            Some((it.name, format!("{}:{}", quoted(it.name), it.text.as_ref()?)))
        };
        self.fields.iter().filter_map(member)
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.fields.iter().any(|field| field.name == name)
    }
}

impl<'a> Probe<'a> {
    pub(super) fn object(&mut self, object: &'a Object, site: &Site, origin: Origin) {
        let is_plain = site.has_plain_struct(self.read);
        let (mut members, fields) = (Members::tags_of(object), || beside_tags(object));

        let has_untagged = self.has_untagged;
        for (name, tag) in object.tags().filter(|_| has_untagged) {
            let site =
                site.inside(Step::Key(name.into()), &format!("{{{}:", quoted(name)), Some("}"));
            self.note_trials(&Kind::Literal(tag.clone()), &site);
        }

        let mut buffered = Vec::new();
        if !is_plain || fields().any(|(_, field)| !field.required) {
            for (name, field) in fields().filter(|(_, field)| field.required) {
                self.add(&mut members, name, field);
            }
            let base = self.find_required(object, site, origin, &mut members);
            if base.expected().any(|expected| expected == PLAIN_STRUCT) {
                let problem =
                    format!("{} needs {PLAIN_STRUCT}: give it a field of its own", site.name());
                self.lessons.problems.push(problem);
            }
            if !is_plain {
                buffered = self.find_groups(fields().collect(), site, origin, &members, &base);
                self.note_overlap(&buffered, site);
            }
        }
        for (name, field) in fields() {
            let (before, after) = members.around(name);
            let after = (!is_plain).then_some(after.as_str());
            let mut site = site.inside(Step::Key(name.into()), &before, after);
            site.is_buffered |= buffered.iter().any(|(own, _)| *own == name);
            self.pending.push_back((&field.schema, site, Origin::default()));
        }
        if !is_plain {
            self.map(object, site, origin, &members);
        }
    }

    /// In an output, this only leads on to the maps.
    pub(super) fn sent_object(&mut self, object: &'a Object, site: &Site, origin: Origin) {
        let mut members = Members::tags_of(object);
        for (name, field) in beside_tags(object).filter(|(_, field)| field.required) {
            self.add(&mut members, name, field);
        }
        for (name, field) in beside_tags(object) {
            let (before, after) = members.around(name);
            let site = site.inside(Step::Key(name.into()), &before, Some(&after));
            self.pending.push_back((&field.schema, site, Origin::default()));
        }
        self.entries(object, site, origin, &members);
    }

    /// Gives the new member's index.
    pub(super) fn add(&self, members: &mut Members<'a>, name: &'a str, field: &'a Field) -> usize {
        let text = samples::sample(self.types, &field.schema, 0);
        members.fields.push(Sampled { name, schema: &field.schema, attempt: 0, text });
        members.fields.len() - 1
    }

    /// Offers the members, with other samples for as long as `is_refused`. Only those from `first`
    /// on are changed.
    pub(super) fn settle(
        &self,
        site: &Site,
        members: &mut Members<'a>,
        first: usize,
        is_refused: impl Fn(&Outcome) -> bool,
    ) -> Outcome {
        loop {
            let outcome = site.offer(self.read, &members.text());
            let is_suspect = |it: &&mut Sampled<'_>| {
                it.attempt + 1 < ATTEMPTS && outcome.key.as_ref().is_none_or(|key| key == it.name)
            };
            let mut suspects = members.fields[first..].iter_mut().filter(is_suspect).peekable();
            if !is_refused(&outcome) || suspects.peek().is_none() {
                return outcome;
            }
            for suspect in suspects {
                suspect.attempt += 1;
                suspect.text = samples::sample(self.types, suspect.schema, suspect.attempt);
            }
        }
    }

    /// An `Option` with a `deserialize_with` and no `default` is optional only to schemars. Gives
    /// the outcome of a body with what is required.
    fn find_required(
        &mut self,
        object: &'a Object,
        site: &Site,
        origin: Origin,
        members: &mut Members<'a>,
    ) -> Outcome {
        let is_refused = |it: &Outcome| !matches!(it.failure, None | Some(Cause::Missing(_)));
        loop {
            let outcome = self.settle(site, members, 0, is_refused);
            let Some(Cause::Missing(name)) = outcome.failure else { return outcome };
            match object.fields.get(name) {
                Some(field) if !field.required && !members.has(name) => {
                    self.add(members, name, field)
                }
                _ => return outcome,
            };
            self.amend(origin, "required", json!([name]));
        }
    }

    /// With `Id(Uuid) | Name(String)`, a refusal is dropped on the way to any name. If that happens
    /// in one buffer with a field that can be dropped, nothing tells it from a loss.
    fn note_overlap(&mut self, buffered: &[(&String, &'a Field)], site: &Site) {
        let types = self.types;
        let own = || buffered.iter().map(|(_, field)| &field.schema);
        let named: BTreeSet<_> = own().flat_map(|schema| types.reached_from(schema)).collect();
        let all =
            || own().chain(named.iter().map(|id| &types[*id].schema)).flat_map(Schema::descendants);
        let takes = |option: &Schema, is_kind: fn(&Kind) -> bool| {
            types.alternatives(option).iter().any(|it| is_kind(&it.kind))
        };
        let is_text: fn(&Kind) -> bool = |it| matches!(it, Kind::String(_));
        let is_word: fn(&Kind) -> bool =
            |it| matches!(it, Kind::String(_) | Kind::Literal(Value::String(_)));
        let is_number: fn(&Kind) -> bool = |it| matches!(it, Kind::Number(_));
        let overlap = |earlier: &Schema, later: &Schema| {
            let is_own_type = matches!(earlier.kind, Kind::Named(_));
            takes(earlier, is_text) && takes(later, is_word)
                || is_own_type && takes(earlier, is_number) && takes(later, is_number)
        };
        let has_overlap = all().any(|schema| {
            let Kind::Union(options) = &schema.kind else { return false };
            (1..options.len())
                .any(|at| options[at..].iter().any(|it| overlap(&options[at - 1], it)))
        });
        if has_overlap {
            let objects = all()
                .filter_map(|it| if let Kind::Object(it) = &it.kind { Some(it) } else { None });
            let names =
                objects.flat_map(|it| it.fields.keys()).chain(buffered.iter().map(|(it, _)| *it));
            self.lessons.overlaps.push((site.name(), names.cloned().collect()));
        }
    }
}

pub(super) fn beside_tags(object: &Object) -> impl Iterator<Item = (&String, &Field)> {
    object.fields.iter().filter(|(name, _)| object.tags().all(|(tag, _)| tag != *name))
}
