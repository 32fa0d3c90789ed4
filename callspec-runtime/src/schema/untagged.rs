//! Refusing an untagged enum that serde would misread.
//!
//! serde takes the first variant that it can read, and ignores keys beyond that variant's. With
//! `{ q }` before `{ q, page }`, a body that fits the second becomes the first, without its `page`.
//! Nor does serde know the rules: with an email address before any other text, all text is an address.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::probe::is_text_format;
use super::tidy::{INPUT_DECIMAL, bounds_of_format};
use super::{TypeSchema, tree, typed};
use crate::model::{Array, Direction, Kind, Numeric, Object, Reader, Schema, Text, Types};
use crate::types::is_int_string;

/// How deep two variants are compared, which also ends recursion.
const MAX_DEPTH: usize = 6;

/// Gives the fields that a later variant would drop, if their own variant refused their values.
///
/// `unkept` are the formats, and `minItems` for an exact length, that only the schema has. Others
/// come from a type that keeps them by itself, such as `Url` or an array. Objects must not be closed
/// yet, so that a closed one means `deny_unknown_fields`.
pub(super) fn check(
    schema: &TypeSchema,
    unkept: &BTreeSet<String>,
) -> Result<BTreeSet<String>, String> {
    let (root, defs) = numbered(schema);
    let mut enums = Vec::new();
    let names =
        schema.defs.keys().enumerate().map(|(index, name)| (&**name, &defs[&index.to_string()]));
    for (name, part) in names.chain([("an enum in it", &root)]) {
        tree::each(part, &mut |object| enums.extend(tree::untagged(object).map(|it| (name, it))));
    }
    let (mut reader, mut read) = (Reader::new(&defs), Vec::new());
    for (name, variants) in enums {
        let variants = variants.iter().map(|variant| reader.read(variant, Direction::Input, name));
        read.push((name, variants.collect::<Result<Vec<_>, _>>().map_err(typed::unreadable)?));
    }

    let (types, mut droppable) = (reader.finish(), BTreeSet::new());
    let comparison = Comparison { types: &types, unkept };
    for (name, variants) in &read {
        for (index, later) in variants.iter().enumerate() {
            for earlier in &variants[..index] {
                if let Some(problem) = comparison.harm(earlier, later, 0).and_then(Harm::problem) {
                    return Err(format!(
                        "in `{name}`, an earlier untagged variant would take {problem}"
                    ));
                }
                let fallback = comparison.harm(later, earlier, 0).unwrap_or_default();
                droppable.extend(fallback.drops.into_iter().map(str::to_owned));
            }
        }
    }
    Ok(droppable)
}

/// The root and the definitions, with references that the model's reader can follow.
fn numbered(schema: &TypeSchema) -> (Value, BTreeMap<String, Value>) {
    let keys: Vec<&String> = schema.defs.keys().collect();
    let linked = |part: &Value| {
        let mut part = part.clone();
        tree::rewrite_references(&mut part, |key| {
            format!("#/$defs/{}", keys.partition_point(|other| other.as_str() < key))
        });
        part
    };
    let defs =
        schema.defs.values().enumerate().map(|(index, def)| (index.to_string(), linked(def)));
    (linked(&schema.root), defs.collect())
}

/// What serde can do to a value of one schema, when it reads it as another.
#[derive(Default)]
struct Harm<'a> {
    drops: Vec<&'a str>,
    fills_from_list: bool,
    /// It reads a value that breaks this rule.
    breaks: Option<&'static str>,
}

impl Harm<'_> {
    fn and(mut self, other: Self) -> Self {
        self.drops.extend(other.drops);
        self.fills_from_list |= other.fills_from_list;
        self.breaks = self.breaks.or(other.breaks);
        self
    }

    fn problem(self) -> Option<String> {
        Some(match self {
            Self { drops, .. } if !drops.is_empty() => format!(
                "a body with `{}` and drop that field: put the later variant first, \
                 or add `#[serde(deny_unknown_fields)]`",
                drops[0]
            ),
            Self { fills_from_list: true, .. } => {
                "a list and fill a struct from it: put the later variant first".to_owned()
            }
            Self { breaks, .. } => format!(
                "a value of a later one against its own `{}`, since serde knows no rules: tag the enum, \
                 or move that rule from the schema into the variant's `Deserialize`",
                breaks?
            ),
        })
    }
}

struct Comparison<'a> {
    types: &'a Types,
    unkept: &'a BTreeSet<String>,
}

impl<'a> Comparison<'a> {
    /// `None` if serde cannot read any value of `sent` as `reader`.
    ///
    /// A schema without a type, or a map, is a catch-all that is meant to get only what the others
    /// leave. So it loses no field to them, but it still lets values past their rules.
    fn harm(&self, reader: &'a Schema, sent: &'a Schema, depth: usize) -> Option<Harm<'a>> {
        let (reader, sent) = (self.types.resolve(reader), self.types.resolve(sent));
        let inside = |reader, sent| self.harm(reader, sent, depth + 1);
        let breaking = |breaks| Harm { breaks, ..Harm::default() };
        let by_structure = match (&reader.kind, &sent.kind) {
            (Kind::Never, _) | (_, Kind::Never) => None,
            // An enum that both variants share is checked by itself.
            (own, other) if *own == Kind::Any || own == other => return Some(Harm::default()),
            _ if depth > MAX_DEPTH => None,
            (_, Kind::Any) => return Some(breaking(self.any_rule_below(reader))),
            (Kind::Union(all), _) => {
                return all.iter().filter_map(|it| inside(it, sent)).reduce(Harm::and);
            }
            (_, Kind::Union(all)) => {
                return all.iter().filter_map(|it| inside(reader, it)).reduce(Harm::and);
            }
            (Kind::Object(own), Kind::Object(other)) if !own.fields.is_empty() && is_map(other) => {
                return Some(breaking(self.any_rule_below(reader)));
            }
            (Kind::Object(own), Kind::Object(other)) => objects(own, other, inside),
            (Kind::Array(own), Kind::Array(other)) => self.arrays(own, other, inside),
            (Kind::Object(own), Kind::Array(other)) => {
                let fills = own.fields.values().all(|it| inside(&it.schema, &other.rest).is_some());
                let fills = fills && !own.fields.is_empty() && other.rest.kind != Kind::Any;
                fills.then(|| Harm { fills_from_list: true, ..Harm::default() })
            }
            (own, other) => self.scalars_overlap(own, other).then(Harm::default),
        }?;
        let kept_by_sent = self.rules(sent);
        let broken = self.rules(reader).into_iter().find(|rule| !kept_by_sent.contains(rule));
        Some(by_structure.and(breaking(broken.map(|(name, _)| name))))
    }

    fn arrays(
        &self,
        reader: &'a Array,
        sent: &'a Array,
        inside: impl Fn(&'a Schema, &'a Schema) -> Option<Harm<'a>>,
    ) -> Option<Harm<'a>> {
        let item = |array: &'a Array, index: usize| array.prefix.get(index).unwrap_or(&array.rest);
        let count = reader.prefix.len().max(sent.prefix.len()).max(1);
        let mut items = (0..count).map(|index| inside(item(reader, index), item(sent, index)));
        items.try_fold(Harm::default(), |all, harm| Some(all.and(harm?)))
    }

    fn is_kept(&self, format: &str) -> bool {
        !format.ends_with("email") && !self.unkept.contains(format)
    }

    fn scalars_overlap(&self, reader: &Kind, sent: &Kind) -> bool {
        match (reader, sent) {
            (Kind::String(own), Kind::String(other)) => {
                own.formats.iter().all(|it| !self.is_kept(it) || other.formats.contains(it))
            }
            (Kind::String(own), Kind::Literal(Value::String(_))) => {
                !own.formats.iter().any(|it| self.is_kept(it))
            }
            (Kind::Number(_), Kind::Number(_) | Kind::Literal(Value::Number(_)))
            | (Kind::Boolean, Kind::Literal(Value::Bool(_))) => true,
            _ => false,
        }
    }

    fn any_rule_below(&self, schema: &'a Schema) -> Option<&'static str> {
        let named = self.types.reached_from(schema).into_iter().map(|id| &self.types[id].schema);
        let mut all = named.chain([schema]).flat_map(Schema::descendants);
        all.find_map(|schema| Some(self.rules(schema).first()?.0))
    }

    /// The rules of a schema with their values, less those that its type keeps by itself.
    fn rules(&self, schema: &Schema) -> Vec<(&'static str, String)> {
        let mut rules = Vec::new();
        let mut add = |name, value: Option<String>| rules.extend(value.map(|value| (name, value)));
        let mut sizes = |[min, max]: [&'static str; 2], size: crate::model::Size| {
            add(min, (size.min > 0).then(|| size.min.to_string()));
            add(max, size.max.map(|max| max.to_string()));
        };
        match &schema.kind {
            // A `char` has a length of one.
            Kind::String(text) if (text.size.min, text.size.max) == (1, Some(1)) => {}
            Kind::String(text) => sizes(["minLength", "maxLength"], text.size),
            Kind::Array(array) => {
                let is_exact = array.size.max == Some(array.size.min);
                if !is_exact || array.prefix.is_empty() && self.unkept.contains("minItems") {
                    sizes(["minItems", "maxItems"], array.size);
                }
                add("uniqueItems", array.unique.then(String::new));
            }
            Kind::Object(object) => sizes(["minProperties", "maxProperties"], object.size),
            _ => {}
        }
        match &schema.kind {
            Kind::String(text) => rules.extend(self.text_rules(text)),
            Kind::Number(numeric) => rules.extend(number_rules(numeric)),
            _ => {}
        }
        rules
    }

    fn text_rules(&self, text: &Text) -> Vec<(&'static str, String)> {
        let patterns = text.patterns.iter().filter(|it| !is_int_string(it) && *it != INPUT_DECIMAL);
        let formats = text.formats.iter().filter(|it| is_text_format(it) && !self.is_kept(it));
        (patterns.map(|it| ("pattern", it.clone())))
            .chain(formats.map(|it| ("format", it.clone())))
            .chain(text.number.iter().flat_map(number_rules))
            .collect()
    }
}

fn number_rules(numeric: &Numeric) -> Vec<(&'static str, String)> {
    let format = numeric.format.as_deref().unwrap_or_default();
    let (min, max) = bounds_of_format(format).unwrap_or_else(|| match format {
        "uint128" => (0.into(), Value::Null),
        _ => (Value::Null, Value::Null),
    });
    let bounds = [("minimum", &numeric.min, min), ("maximum", &numeric.max, max)];
    let bounds = bounds.into_iter().filter_map(|(name, bound, of_type)| {
        let bound =
            bound.as_ref().filter(|it| it.exclusive || of_type.as_number() != Some(&it.value));
        Some((name, format!("{:?}", bound?)))
    });
    bounds.chain(numeric.multiple_of.iter().map(|it| ("multipleOf", it.to_string()))).collect()
}

fn is_map(object: &Object) -> bool {
    object.fields.is_empty() && object.stated_entries().is_some()
}

fn objects<'a>(
    reader: &'a Object,
    sent: &'a Object,
    inside: impl Fn(&'a Schema, &'a Schema) -> Option<Harm<'a>>,
) -> Option<Harm<'a>> {
    if reader.fields.iter().any(|(name, own)| own.required && !sent.fields.contains_key(name)) {
        return None;
    }
    let mut all = match (&reader.rest, &sent.rest) {
        (Some(own), Some(other)) => inside(own, other).unwrap_or_default(),
        _ => Harm::default(),
    };
    for (name, field) in &sent.fields {
        let own = reader.fields.get(name);
        let harm = match own.map(|own| &own.schema).or(reader.rest.as_ref()) {
            Some(own) => inside(own, &field.schema),
            None => Some(Harm { drops: vec![name], ..Harm::default() }),
        };
        match harm {
            None if field.required || own.is_some_and(|own| own.required) => return None,
            harm => all = all.and(harm.unwrap_or_default()),
        }
    }
    Some(all)
}
