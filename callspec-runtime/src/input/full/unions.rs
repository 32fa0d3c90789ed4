//! Finding the variant of a union that a value was meant to be.

use std::borrow::Cow;
use std::cmp::Reverse;

use super::walk::{Label, Walk};
use super::{Edit, Findings};
use crate::input::explain::messages;
use crate::json::path::Step;
use crate::json::{Content, Node};
use crate::model::{Kind, Object, Schema};

/// An alternative that is neither a name nor a union.
type Candidate<'a> = (&'a Schema, Label<'a>);

impl<'a> Walk<'a> {
    pub(super) fn union(&mut self, union: &'a Schema, label: Label<'a>, node: &'a Node<'a>) {
        let mut all = Vec::new();
        self.alternatives(union, label, &mut all);
        let mut candidates = all.clone();
        candidates.retain(|(schema, _)| admits(&schema.kind, node));
        // An `Option` says what its type says.
        let mut somes = all.iter().filter(|(schema, _)| schema.kind != Kind::Null);
        let first = somes.next().map_or(label, |(_, first)| *first);
        let label = if somes.all(|(_, other)| *other == first) { first } else { label };

        let literal = |(schema, _): &Candidate<'a>| match &schema.kind {
            Kind::Literal(literal) => Some(literal),
            _ => None,
        };
        let listed = if candidates.is_empty() { &all } else { &candidates };
        let is_listed = |it: &Candidate<'a>| literal(it).is_some() || it.0.kind == Kind::Null;
        let choices: Vec<_> = listed.iter().filter_map(literal).collect();
        let only_choices = !choices.is_empty() && listed.iter().all(is_listed);
        if only_choices && !choices.iter().any(|choice| node.equals(choice)) {
            return self.blame(label, node, &messages::one_of(choices));
        }
        candidates.retain(|it| literal(it).is_none_or(|literal| node.equals(literal)));

        match (&candidates[..], &node.content) {
            ([], _) => {
                let kinds = all.iter().map(|(schema, _)| &schema.kind);
                self.blame(label, node, &messages::wrong_type(kinds));
            }
            ([(only, label)], _) => self.value(only, *label, node),
            (_, Content::Object(_)) => self.objects(candidates, label, node),
            _ => {
                // `30.0` is made an integer only if no variant takes it as it is.
                candidates
                    .sort_by_key(|(it, _)| matches!(&it.kind, Kind::Number(it) if it.integer));
                self.first_fit(&candidates, label, node);
            }
        }
    }

    fn alternatives(&self, schema: &'a Schema, label: Label<'a>, found: &mut Vec<Candidate<'a>>) {
        let (schema, label) = self.resolve(schema, label);
        match &schema.kind {
            Kind::Union(options) => {
                options.iter().for_each(|it| self.alternatives(it, label, found))
            }
            _ => found.push((schema, label)),
        }
    }

    /// Takes the first candidate that has no fault, or else explains by the first of all.
    fn first_fit(&mut self, candidates: &[Candidate<'a>], label: Label<'a>, node: &'a Node<'a>) {
        self.has_chosen |= candidates.len() > 1;
        let checkpoint = self.findings.checkpoint();
        let mut best: Option<Findings> = None;
        for (schema, own) in candidates {
            self.value(schema, *own, node);
            let found = self.findings.since(checkpoint);
            match &best {
                None => best = Some(found),
                Some(_) if found.has_faults() => {}
                Some(earlier) if earlier.has_faults() => best = Some(found),
                Some(_) => return self.blame(label, node, messages::SEVERAL_ALTERNATIVES),
            }
            if !self.refuses_overlaps && best.as_ref().is_some_and(|best| !best.has_faults()) {
                break;
            }
        }
        self.findings.append(best.unwrap_or_default());
    }

    /// Narrows the candidates by their tags, then by their keys.
    fn objects(
        &mut self,
        mut candidates: Vec<Candidate<'a>>,
        label: Label<'a>,
        node: &'a Node<'a>,
    ) {
        for (name, value) in node.members() {
            let tag = |candidate: &Candidate<'a>| {
                let field = object(candidate)?.fields.get(&**name)?;
                if let Kind::Literal(tag) = &field.schema.kind { Some(tag) } else { None }
            };
            let refuses = |candidate: &Candidate<'a>| {
                object(candidate).is_some_and(|it| {
                    !it.fields.contains_key(&**name) && !self.takes_other(it, name)
                })
            };
            if !candidates.iter().any(|it| tag(it).is_some())
                || !candidates.iter().all(|it| tag(it).is_some() || refuses(it))
            {
                continue;
            }
            let matches = |it: &Candidate<'a>| tag(it).is_some_and(|tag| value.equals(tag));
            if !candidates.iter().any(matches) {
                let message = messages::one_of(candidates.iter().filter_map(tag));
                let step = Step::Key(Cow::Borrowed(name));
                self.at(step, |walk| walk.blame(Label::default(), value, &message));
                return self.shared_fields(&candidates, node);
            }
            candidates.retain(matches);
        }
        if let [(only, label)] = candidates[..] {
            return self.value(only, label, node);
        }

        let mut fits: Vec<_> = candidates.iter().map(|it| (self.fit(it, node), *it)).collect();
        fits.sort_by_key(|(fit, _)| *fit);
        let possible = fits.iter().take_while(|(fit, _)| fit.unknown + fit.missing == 0).count();
        if possible > 0 || fits[0].0.unknown < fits[fits.len() - 1].0.unknown {
            let likely: Vec<_> = fits[..possible.max(1)].iter().map(|(_, it)| *it).collect();
            return self.first_fit(&likely, label, node);
        }
        // Nothing tells the variants apart. If they have a tag, it is required by all of them.
        let lacks_tag = |(name, _)| node.get(name).is_none() && all_require(&candidates, name);
        if !object(&candidates[0]).is_some_and(|first| first.tags().any(lacks_tag)) {
            self.blame(label, node, messages::NO_ALTERNATIVE);
        }
        self.shared_fields(&candidates, node);
    }

    /// Checks the fields that all the candidates have, as do those around a flattened enum.
    fn shared_fields(&mut self, candidates: &[Candidate<'a>], node: &'a Node<'a>) {
        self.findings.edit(node, Edit::KeepWhole);
        for (name, field) in object(&candidates[0]).into_iter().flat_map(|first| &first.fields) {
            let has_it = |it| object(it).is_some_and(|it| it.fields.get(name) == Some(field));
            match node.get(name) {
                None if all_require(candidates, name) => {
                    self.findings.miss(&self.path, node, name, messages::REQUIRED);
                }
                Some(value) if candidates.iter().all(has_it) => {
                    let step = Step::Key(Cow::Borrowed(name));
                    self.at(step, |walk| walk.value(&field.schema, Label::default(), value));
                }
                _ => {}
            }
        }
    }

    fn fit(&self, candidate: &Candidate<'a>, node: &Node<'_>) -> Fit {
        let mut fit = Fit::default();
        let Some(object) = object(candidate) else { return fit };
        fit.missing = object.fields.values().filter(|field| field.required).count();
        for (name, value) in node.members() {
            if let Some(field) = object.fields.get(&**name) {
                let kinds = self.check.types.alternatives(&field.schema);
                fit.missing -= usize::from(field.required);
                fit.well_typed.0 += usize::from(kinds.iter().any(|it| admits(&it.kind, value)));
            } else if !self.takes_other(object, name) {
                fit.unknown += usize::from(!self.is_only_written(object, candidate.1, name, value));
            }
        }
        fit
    }
}

/// How well an object's keys suit one variant. Less is better.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Fit {
    unknown: usize,
    missing: usize,
    /// Between variants that have the same keys, the types of the values decide.
    well_typed: Reverse<usize>,
}

fn object<'a>((schema, _): &Candidate<'a>) -> Option<&'a Object> {
    if let Kind::Object(object) = &schema.kind { Some(object) } else { None }
}

fn all_require(candidates: &[Candidate<'_>], name: &str) -> bool {
    candidates
        .iter()
        .all(|it| object(it).and_then(|it| it.fields.get(name)).is_some_and(|it| it.required))
}

/// Whether a value is of the JSON type that a schema has.
fn admits(kind: &Kind, node: &Node<'_>) -> bool {
    match (kind, &node.content) {
        (Kind::Literal(literal), Content::Boolean) => literal.is_boolean(),
        (Kind::Literal(literal), Content::Number) => literal.is_number(),
        (Kind::Literal(literal), Content::String(_)) => literal.is_string(),
        (Kind::Any, _)
        | (Kind::Null, Content::Null)
        | (Kind::Boolean, Content::Boolean)
        | (Kind::Number(_), Content::Number)
        | (Kind::String(_), Content::String(_))
        | (Kind::Array(_), Content::Array(_))
        | (Kind::Object(_), Content::Object(_)) => true,
        _ => false,
    }
}
