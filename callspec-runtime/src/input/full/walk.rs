//! Walking a body beside its schema.
//!
//! It stops at a cap on faults, and in a union it follows the variant that was meant.

use std::borrow::Cow;

use super::{Edit, Findings, FullCheck, rules};
use crate::input::explain::messages;
use crate::json::path::Step;
use crate::json::{self, Content, Node};
use crate::model::{Array, Kind, Object, Schema, Text};
use crate::schema::Habits;

pub(super) struct Walk<'a> {
    pub(super) check: &'a FullCheck,
    habits: Option<&'a Habits>,
    pub(super) refuses_overlaps: bool,
    /// Whether a value could have fitted more than one variant.
    pub(super) has_chosen: bool,
    pub(super) path: Vec<Step<'a>>,
    pub(super) findings: Findings,
}

/// What the schemas on the way to a plain one have said about the value.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Label<'a> {
    /// `x-message`, of the field or else of its type.
    message: Option<&'a str>,
    type_name: Option<&'a str>,
}

impl<'a> Walk<'a> {
    pub(super) fn new(check: &'a FullCheck, habits: Option<&'a Habits>) -> Self {
        let findings = Findings::default();
        Self {
            check,
            habits,
            refuses_overlaps: false,
            has_chosen: false,
            path: Vec::new(),
            findings,
        }
    }

    pub(super) fn run(&mut self, body: &'a Node<'a>) -> Findings {
        self.value(&self.check.root, Label::default(), body);
        std::mem::take(&mut self.findings).finish()
    }

    pub(super) fn blame(&mut self, label: Label<'_>, node: &Node<'_>, message: &str) {
        self.findings.blame(&self.path, node, label.message.unwrap_or(message));
    }

    pub(super) fn at(&mut self, step: Step<'a>, inside: impl FnOnce(&mut Self)) {
        self.path.push(step);
        inside(self);
        self.path.pop();
    }

    /// The schema behind any names, and what they say.
    pub(super) fn resolve(&self, schema: &'a Schema, label: Label<'a>) -> (&'a Schema, Label<'a>) {
        let label = Label { message: label.message.or(schema.notes.message.as_deref()), ..label };
        let Kind::Named(id) = schema.kind else { return (schema, label) };
        let named = &self.check.types[id];
        self.resolve(&named.schema, Label { type_name: Some(&named.name), ..label })
    }

    pub(super) fn value(&mut self, schema: &'a Schema, label: Label<'a>, node: &'a Node<'a>) {
        if self.findings.is_full() {
            return;
        }
        let (schema, label) = self.resolve(schema, label);
        match (&schema.kind, &node.content) {
            (_, Content::Confirmed) => {}
            (Kind::Never, _) => return self.blame(label, node, messages::NOT_ALLOWED),
            (_, Content::BrokenString) => {
                return self.findings.blame(&self.path, node, messages::BROKEN_STRING);
            }
            (Kind::Any, _) => node.children().for_each(|(step, child)| {
                self.at(step, |walk| walk.value(Schema::any(), Label::default(), child));
            }),
            (Kind::Union(_), _) => self.union(schema, label, node),
            (Kind::Null, Content::Null) | (Kind::Boolean, Content::Boolean) => {}
            (Kind::Literal(literal), _) if !node.equals(literal) => {
                return self.blame(label, node, &messages::one_of([literal]));
            }
            (Kind::Literal(literal), Content::Number) => {
                self.findings.edit(node, Edit::Replace(literal.to_string()));
            }
            (Kind::Literal(_), _) => {}
            (Kind::Number(numeric), Content::Number) => match rules::number(numeric, node.text) {
                Ok(None) => {}
                Ok(Some(plain)) => self.findings.edit(node, Edit::Replace(plain)),
                Err(message) => return self.blame(label, node, &message),
            },
            (Kind::String(text), Content::String(sent)) => match self.string(text, sent) {
                Ok(plain) if plain == *sent => {}
                Ok(plain) => self.findings.edit(node, Edit::Replace(json::quoted(&plain))),
                Err(message) => return self.blame(label, node, &message),
            },
            (Kind::Array(array), Content::Array(_)) => self.array(array, label, node),
            (Kind::Object(object), Content::Object(_)) => self.object(object, label, node),
            (kind, _) => return self.blame(label, node, &messages::wrong_type([kind])),
        }
        let mut rules =
            schema.unsupported.iter().filter_map(|(_, it)| self.check.unmodelled.get(it));
        if rules.any(|rule| !rule.accepts(node, self.check.whole())) {
            self.blame(label, node, messages::NOT_ALLOWED);
        }
    }

    fn string<'s>(&self, text: &Text, sent: &'s str) -> Result<Cow<'s, str>, String> {
        rules::text(text, &self.check.patterns, sent)
    }

    fn array(&mut self, array: &'a Array, label: Label<'a>, node: &'a Node<'a>) {
        let items = node.items();
        if let Err(message) = rules::size(array.size, || items.len(), messages::ITEMS) {
            self.blame(label, node, &message);
        } else if array.unique && !node.has_distinct_items() {
            self.blame(label, node, messages::REPEATED_ITEM);
        }
        if !array.prefix.is_empty() || array.size.max == Some(array.size.min) {
            self.findings.edit(node, Edit::KeepWhole);
        }
        let expected = array.prefix.iter().chain(std::iter::repeat(&array.rest));
        // The items past the end of a tuple are already blamed on its length.
        let count = if array.rest.is_never() { array.size.max } else { None };
        let items = items.iter().take(count.map_or(usize::MAX, |count| count as usize));
        for (index, (item, schema)) in items.zip(expected).enumerate() {
            // `inner(..)` is a rule of the field, so the field's message goes for it.
            let message = label.message.filter(|_| item.brackets().is_none());
            let label = Label { message, type_name: None };
            self.at(Step::Index(index), |walk| walk.value(schema, label, item));
        }
    }

    fn object(&mut self, object: &'a Object, label: Label<'a>, node: &'a Node<'a>) {
        if let Err(message) = rules::size(object.size, || node.members().len(), messages::KEYS) {
            self.blame(label, node, &message);
        }
        let mut required = 0;
        for (key, value) in node.members() {
            let field = object.fields.get(&**key);
            required += usize::from(field.is_some_and(|field| field.required));
            self.at(Step::Key(Cow::Borrowed(key)), |walk| match field {
                Some(field) => {
                    walk.value(&field.schema, Label::default(), value);
                    if field.required && matches!(field.schema.kind, Kind::Literal(_)) {
                        walk.findings.edit(value, Edit::Tag);
                    }
                }
                None if walk.takes_other(object, key) => {
                    let schema = object.rest.as_ref().unwrap_or(Schema::any());
                    walk.value(schema, Label::default(), value);
                }
                None if walk.is_only_written(object, label, key, value) => {
                    walk.findings.edit(value, Edit::Omit);
                }
                None => walk.findings.blame(&walk.path, value, messages::UNKNOWN),
            });
        }

        let always = object.fields.iter().filter(|(_, field)| field.required).map(|(name, _)| name);
        let lacks_any = required < always.clone().count();
        let needs = object.needs.iter().filter(|(key, _)| node.get(key).is_some());
        let wanted = always.filter(|_| lacks_any).chain(needs.flat_map(|(_, needed)| needed));
        for name in wanted.filter(|name| node.get(name).is_none()) {
            self.findings.miss(&self.path, node, name, messages::REQUIRED);
        }
    }

    /// Whether an object takes this key, which is none of its fields.
    pub(super) fn takes_other(&self, object: &'a Object, key: &str) -> bool {
        let fits = |keys: &&Schema| match &keys.kind {
            Kind::String(text) => self.string(text, key).is_ok(),
            Kind::Literal(literal) => *literal == key,
            kind => *kind == Kind::Any,
        };
        !object.rest.as_ref().is_some_and(Schema::is_never)
            && object
                .keys
                .as_ref()
                .is_none_or(|keys| self.check.types.alternatives(keys).iter().any(fits))
    }

    /// Whether the type's `Serialize` writes this member, though its `Deserialize` has no use for it.
    /// That is a `skip_deserializing` field, or the name of a struct under its `#[serde(tag)]`. Only
    /// its value tells the latter, as schemars says nothing of it.
    pub(super) fn is_only_written(
        &self,
        object: &Object,
        label: Label<'_>,
        key: &str,
        value: &Node<'_>,
    ) -> bool {
        let is_name = |name| matches!(&value.content, Content::String(text) if text == name);
        self.habits
            .is_some_and(|habits| label.type_name.is_some_and(is_name) || habits.skips(object, key))
    }
}
