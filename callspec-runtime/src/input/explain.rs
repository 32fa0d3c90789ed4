//! Saying which fields of a refused body are bad, and why.
//!
//! `jsonschema` can list errors itself, but it builds them all before the first is read, and sums up
//! a union as "matches none". This walk stops at a cap, and follows the branch that was meant.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::BTreeMap;

use jsonschema::JsonType;
use jsonschema::json::{Array, JsonTextNode, Node, Object};

use super::messages;
use super::path::{self, Step};
use super::shape::{Id, Shape, Shapes, Union};
use crate::err::ValidationError;

/// One reply lists at most this many fields.
const MAX_FAULTS: usize = 100;

/// `None` if the walk finds nothing to blame.
pub(super) fn faults(shapes: &Shapes, root: JsonTextNode<'_>) -> Option<ValidationError> {
    walk(shapes, root, &mut |_, _, _| {})
}

/// Also shows each object to `visit`, with its shape and path.
pub(super) fn walk<'a>(
    shapes: &'a Shapes,
    root: JsonTextNode<'a>,
    visit: &mut Visit<'_, 'a>,
) -> Option<ValidationError> {
    let mut walk = Walk { shapes, visit, path: Vec::new(), errors: BTreeMap::new(), blamed: 0 };
    walk.value(shapes.root, root);
    (walk.blamed > 0).then_some(ValidationError { errors: walk.errors })
}

type Visit<'v, 'a> = dyn FnMut(Id, JsonTextNode<'a>, &[Step<'a>]) + 'v;

struct Walk<'v, 'a> {
    shapes: &'a Shapes,
    visit: &'v mut Visit<'v, 'a>,
    path: Vec<Step<'a>>,
    errors: BTreeMap<String, String>,
    /// Can be more than `errors` holds, as keys that were cut short may coincide.
    blamed: usize,
}

impl<'a> Walk<'_, 'a> {
    fn blame(&mut self, message: &str) {
        if self.blamed < MAX_FAULTS {
            self.blamed += 1;
            self.errors.entry(path::key(&self.path)).or_insert_with(|| message.to_owned());
        }
    }

    fn at(&mut self, step: Step<'a>, inside: impl FnOnce(&mut Self)) {
        self.path.push(step);
        inside(self);
        self.path.pop();
    }

    fn value(&mut self, id: Id, node: JsonTextNode<'a>) {
        let shape = &self.shapes[id];
        if self.blamed == MAX_FAULTS {
            return;
        } else if shape.never {
            return self.blame(if matches!(self.path.last(), Some(Step::Key(_))) {
                messages::UNKNOWN
            } else {
                "is not allowed"
            });
        } else if !shape.allows(node.json_type()) {
            return self.blame(&shape.wrong_type);
        } else if let Some(message) = broken_rule(shape, node) {
            self.blame(message);
        }
        if let Some(object) = node.as_object() {
            (self.visit)(id, node, &self.path);
            let mut present = 0;
            for (name, value) in object.members() {
                present += usize::from(shape.requires(&name));
                if let Some(id) = shape.member(&name) {
                    self.at(Step::Key(name), |walk| walk.value(id, value));
                }
            }
            if present < shape.required.len() {
                for name in shape.required.iter().filter(|name| object.get(name).is_none()) {
                    self.at(Step::Key(Cow::Borrowed(name)), |walk| walk.blame(messages::REQUIRED));
                }
            }
        } else if let Some(array) = node.as_array() {
            for (index, value) in array.elements().enumerate() {
                let Some(id) = shape.element(index) else { break };
                self.at(Step::Index(index), |walk| walk.value(id, value));
            }
        }
        shape.also.iter().for_each(|also| self.value(*also, node));
        shape.unions.iter().for_each(|union| self.union(union, node));
    }

    fn union(&mut self, union: &'a Union, node: JsonTextNode<'a>) {
        let shapes = self.shapes;
        let mut meant =
            union.branches.iter().filter(|branch| shapes.admits(**branch, node.json_type()));
        if let (Some(only), None) = (meant.next(), meant.next()) {
            return self.value(*only, node);
        }
        let mut leaves = Vec::new();
        shapes.leaves(union, &mut |leaf| leaves.push(leaf));
        let candidates: Vec<Id> =
            leaves.iter().copied().filter(|leaf| shapes.admits(*leaf, node.json_type())).collect();
        let choices =
            |ids: &[Id]| messages::one_of(ids.iter().flat_map(|id| &shapes.resolve(*id).choices));
        let all_choices = |ids: &[Id]| ids.iter().all(|id| !shapes.resolve(*id).choices.is_empty());

        if candidates.is_empty() && all_choices(&leaves) {
            self.blame(&choices(&leaves));
        } else if candidates.is_empty() {
            let mut types: Vec<JsonType> =
                leaves.iter().flat_map(|leaf| shapes.resolve(*leaf).types.clone()).collect();
            types.sort_unstable();
            types.dedup();
            self.blame(&messages::wrong_type(types.iter().map(|name| name.as_str())));
        } else if node.json_type() == JsonType::Object {
            self.object_union(union, candidates, node);
        } else if union.whole.accepts(node) {
        } else if all_choices(&candidates) {
            self.blame(&choices(&candidates));
        } else {
            self.first_of(&candidates, node);
        }
    }

    /// Narrows the candidates by their tags, then by their keys.
    fn object_union(&mut self, union: &'a Union, mut candidates: Vec<Id>, node: JsonTextNode<'a>) {
        let shapes = self.shapes;
        let Some(object) = node.as_object() else { return };
        for (name, value) in object.members() {
            let tag = |id: &Id| shapes.resolve(*id).fields.get(&*name).copied();
            let is_tag = |field: Id| shapes.resolve(field).choices.len() == 1;
            let refuses = |id: &Id| {
                shapes.resolve(*id).member(&name).is_some_and(|extra| shapes[extra].never)
            };
            if !candidates.iter().any(|id| tag(id).is_some())
                || !candidates.iter().all(|id| tag(id).map_or_else(|| refuses(id), is_tag))
            {
                continue;
            }
            let matches = |id: &Id| tag(id).is_some_and(|tag| shapes.is_choice(tag, value));
            if !candidates.iter().any(matches) {
                let mut tags: Vec<_> = candidates
                    .iter()
                    .filter_map(tag)
                    .map(|tag| &shapes.resolve(tag).choices[0])
                    .collect();
                tags.dedup();
                self.at(Step::Key(name.clone()), |walk| walk.blame(&messages::one_of(tags)));
                return self.value(union.shared, node);
            }
            candidates.retain(matches);
        }
        if let [only] = candidates[..] {
            return self.value(only, node);
        }

        let fit = |id: &Id| Fit::new(shapes, shapes.resolve(*id), node);
        candidates.sort_by_cached_key(fit);
        let possible = candidates.iter().take_while(|id| fit(id).is_possible()).count();
        if possible > 1 && union.whole.accepts(node) {
            // Which branch serde will take is not known here, so the walk goes no deeper.
        } else if possible > 0
            || fit(&candidates[0]).unknown < fit(&candidates[candidates.len() - 1]).unknown
        {
            self.first_of(&candidates[..possible.max(1)], node);
        } else {
            // Nothing tells the variants apart. If they have a tag, it is among the shared fields.
            let shared = &shapes[union.shared];
            if shared
                .required
                .iter()
                .all(|name| shared.fields.contains_key(name) || object.get(name).is_some())
            {
                self.blame(messages::NO_ALTERNATIVE);
            }
            self.value(union.shared, node);
        }
    }

    /// Explains by the first candidate. If there are several, the union is known to refuse `node`.
    fn first_of(&mut self, candidates: &[Id], node: JsonTextNode<'a>) {
        let before = self.blamed;
        self.value(candidates[0], node);
        if self.blamed == before && candidates.len() > 1 {
            self.blame(messages::NO_ALTERNATIVE);
        }
    }
}

fn broken_rule<'a>(shape: &'a Shape, node: JsonTextNode<'_>) -> Option<&'a str> {
    let broken = shape
        .rules
        .iter()
        .find(|(rule, _)| !rule.accepts(node))
        .map(|(_, message)| message.as_str());
    broken.or_else(|| {
        // To the schema `1.0` is an integer, but not to serde. Past 64 bits, only serde can tell.
        let whole_only =
            shape.types.contains(&JsonType::Integer) && !shape.types.contains(&JsonType::Number);
        let number = node.as_number().filter(|number| whole_only && number.is_f64())?.as_f64()?;
        match number.fract() {
            0.0 => (number.abs() < 2_f64.powi(63)).then_some(messages::NOT_WHOLE),
            _ => Some(shape.wrong_type.as_str()),
        }
    })
}

/// How well an object's keys suit one branch. Less is better.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Fit {
    unknown: usize,
    missing: usize,
    /// Between branches that have the same keys, the types of the values decide.
    well_typed: Reverse<usize>,
}

impl Fit {
    fn new(shapes: &Shapes, shape: &Shape, node: JsonTextNode<'_>) -> Self {
        let mut fit = Self { unknown: 0, missing: shape.required.len(), well_typed: Reverse(0) };
        for (name, value) in node.as_object().iter().flat_map(Object::members) {
            let field = shape.member(&name);
            fit.unknown += usize::from(field.is_some_and(|field| shapes[field].never));
            fit.missing -= usize::from(shape.requires(&name));
            fit.well_typed.0 +=
                usize::from(field.is_some_and(|field| shapes.admits(field, value.json_type())));
        }
        fit
    }

    fn is_possible(&self) -> bool {
        self.unknown == 0 && self.missing == 0
    }
}
