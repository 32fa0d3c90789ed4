//! How the variants of a union are told apart, and what each is called.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

use super::{Field, Kind, Object, Schema, Types};

/// The alternatives of a schema, as the Rust enum that they would come from.
#[derive(Debug)]
pub struct Union<'a> {
    pub tagging: Tagging<'a>,
    /// Whether `null` is an alternative. It is not among the variants.
    pub nullable: bool,
    pub variants: Vec<Variant<'a>>,
}

/// In serde's terms. Where two taggings give the same JSON, the earlier one here is taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tagging<'a> {
    /// `{"kind": "card", "data": ..}`: no variant has a field but these two.
    Adjacent { tag: &'a str, content: &'a str },
    /// `{"kind": "card", ..}`
    Internal { tag: &'a str },
    /// `"cash"` or `{"card": ..}`
    External,
    /// Only their shapes tell the variants apart. Some may still have a [`Mark`].
    Untagged,
}

#[derive(Debug)]
pub struct Variant<'a> {
    /// Its mark as it is on the wire, or else the name of its type or kind. No two are equal.
    pub name: String,
    pub mark: Option<Mark<'a>>,
    /// The whole alternative, with its tag. It may be a named type.
    pub schema: &'a Schema,
}

/// What says that a value is of one variant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark<'a> {
    /// The value is this string.
    Word(&'a str),
    /// The value is an object with this one field, which holds that.
    Key(&'a str, &'a Schema),
    /// The value is an object in which this field has that value.
    Tag(&'a str, &'a Value),
}

impl<'a> Union<'a> {
    /// `options` are those of a [`Kind::Union`], or [`Types::alternatives`] to look into named ones.
    pub fn new(options: impl IntoIterator<Item = &'a Schema>, types: &'a Types) -> Self {
        let (nulls, options): (Vec<_>, Vec<_>) =
            options.into_iter().partition(|option| option.kind == Kind::Null);
        let objects = options.iter().filter_map(|option| match &types.resolve(option).kind {
            Kind::Object(object) => Some(&**object),
            _ => None,
        });
        let objects: Vec<_> = objects.collect();
        let tag = best_tag(&objects);

        let mut variants = Vec::new();
        let (mut names, mut numbers) = (HashSet::new(), HashMap::new());
        for schema in options {
            let mark = Mark::of(types.resolve(schema), tag);
            let wanted = mark.map_or_else(|| type_name(schema, types).to_owned(), Mark::text);
            let mut name = wanted.clone();
            while !names.insert(name.clone()) {
                let number = numbers.entry(wanted.clone()).or_insert(1);
                *number += 1;
                name = format!("{wanted}{number}");
            }
            variants.push(Variant { name, mark, schema });
        }

        let is_tagged = |variant: &Variant<'_>| matches!(variant.mark, Some(Mark::Tag(..)));
        let are_distinct = numbers.is_empty();
        let tagging = match tag {
            _ if !are_distinct || variants.iter().any(|one| one.mark.is_none()) => {
                Tagging::Untagged
            }
            Some(tag) if variants.iter().all(is_tagged) => match content(&objects, tag) {
                Some(content) => Tagging::Adjacent { tag, content },
                None => Tagging::Internal { tag },
            },
            _ if variants.iter().any(is_tagged) => Tagging::Untagged,
            _ => Tagging::External,
        };
        Self { tagging, nullable: !nulls.is_empty(), variants }
    }

    /// The field that has a value of its own in each variant.
    pub fn tag(&self) -> Option<&'a str> {
        match self.tagging {
            Tagging::Adjacent { tag, .. } | Tagging::Internal { tag } => Some(tag),
            Tagging::External | Tagging::Untagged => None,
        }
    }
}

impl<'a> Mark<'a> {
    fn of(schema: &'a Schema, tag: Option<&str>) -> Option<Self> {
        match &schema.kind {
            Kind::Literal(Value::String(word)) => Some(Self::Word(word)),
            Kind::Object(object) => {
                if let Some((name, value)) = object.tags().find(|(name, _)| Some(*name) == tag) {
                    return Some(Self::Tag(name, value));
                }
                let (key, Field { schema, required }) = object.fields.first_key_value()?;
                let is_wrapper =
                    *required && object.fields.len() == 1 && object.entries().is_none();
                is_wrapper.then_some(Self::Key(key, schema))
            }
            _ => None,
        }
    }

    fn text(self) -> String {
        match self {
            Self::Word(text) | Self::Key(text, _) => text.to_owned(),
            Self::Tag(_, Value::String(text)) => text.clone(),
            Self::Tag(_, value) => value.to_string(),
        }
    }
}

/// The field with the most different constant values. A `version: 1` that all share loses to `kind`.
fn best_tag<'a>(objects: &[&'a Object]) -> Option<&'a str> {
    let mut values = HashMap::<&str, HashSet<&Value>>::new();
    for (name, value) in objects.iter().flat_map(|object| object.tags()) {
        values.entry(name).or_default().insert(value);
    }
    let best = values.into_iter().max_by_key(|(name, all)| (all.len(), std::cmp::Reverse(*name)));
    best.map(|(name, _)| name)
}

/// The one field beside the tag, if two variants or more have it and none has another.
fn content<'a>(objects: &[&'a Object], tag: &str) -> Option<&'a str> {
    let fields = objects.iter().flat_map(|object| &object.fields);
    let others: Vec<_> = fields.filter(|(name, _)| *name != tag).collect();
    let (first, _) = others.get(1)?;
    let is_alone = others.iter().all(|(name, field)| name == first && field.required)
        && objects.iter().all(|object| object.entries().is_none());
    is_alone.then_some(first.as_str())
}

fn type_name<'a>(schema: &Schema, types: &'a Types) -> &'a str {
    match &schema.kind {
        Kind::Named(id) => &types[*id].name,
        Kind::Boolean | Kind::Literal(Value::Bool(_)) => "Boolean",
        Kind::Number(number) if number.integer => "Integer",
        Kind::Number(_) | Kind::Literal(_) => "Number",
        Kind::String(_) => "Text",
        Kind::Array(_) => "List",
        Kind::Object(_) => "Object",
        Kind::Any | Kind::Never | Kind::Null | Kind::Union(_) => "Value",
    }
}
