//! Learning from a type's `Deserialize` what schemars does not say.
//!
//! At `mount`, the type is offered small bodies, and its errors are watched. For example, schemars
//! shows `#[serde(flatten)] cap: Option<Cap>` as fields that are all optional. But a body with a
//! `max_cents` of the wrong type is read without a failure, which only a flattened `Option` does.
//!
//! Each named type is visited at the first place where it occurs, and once more where serde treats
//! it differently. So the work grows with the number of types, and no request pays for it.

mod groups;
mod maps;
mod objects;
mod samples;
mod site;
mod trials;

use std::collections::{BTreeSet, HashSet, VecDeque};

use serde_json::Value;

use super::{TypeSchema, tree};
use crate::json::path::Step;
use crate::json::quoted;
use crate::json::read::Cause;
use crate::model::{Array, Kind, Schema, Text, Types, Union};
pub(super) use maps::OF_KEYS;
pub(super) use samples::is_text_format;
pub(super) use site::Read;
use site::Site;

/// What a probe has learned.
#[derive(Default)]
pub(super) struct Lessons {
    /// The fields of flattened `Option`s.
    pub(super) droppable: BTreeSet<String>,
    /// The rules in untagged variants that look like a type's own, and are not.
    pub(super) unkept: BTreeSet<String>,
    /// For each buffered object that holds an enum whose variants can refuse each other's values:
    /// its place, and the names of the fields in it at any depth.
    pub(super) overlaps: Vec<(String, BTreeSet<String>)>,
    /// The errors that serde may make as it tries the variants of an untagged enum on a good value.
    pub(super) trials: HashSet<Cause>,
    /// What the check could not make sound. Each says what to write instead.
    pub(super) problems: Vec<String>,
    /// Keywords to add to the schemas of objects, by their numbers.
    amendments: Vec<(usize, &'static str, Value)>,
}

/// Amends the schema, whose objects must not be closed yet.
pub(super) fn learn(schema: &mut TypeSchema, read: Read) -> Result<Lessons, String> {
    // The model keeps no trace of where a schema stood, so each object is described by its number.
    let mut numbered = schema.clone();
    each_numbered(&mut numbered, |number, object| match number {
        Some(number) => drop(object.insert("description".to_owned(), number.to_string().into())),
        None => drop(object.remove("description")),
    });
    let (types, root) = numbered.model()?;

    let has_untagged = schema.habits.has_untagged;
    let mut probe = Probe {
        types: &types,
        read,
        has_untagged,
        pending: VecDeque::new(),
        lessons: Lessons::default(),
    };
    probe.pending.push_back((&root, Site::default(), Origin::default()));
    let mut seen = HashSet::new();
    while let Some((schema, site, origin)) = probe.pending.pop_front() {
        let is_new = match schema.kind {
            Kind::Named(id) => seen.insert((id, site.is_buffered, site.is_untagged)),
            _ => true,
        };
        if is_new {
            probe.visit(schema, site, origin);
        }
    }

    let lessons = probe.lessons;
    each_numbered(schema, |number, object| {
        for (own, keyword, value) in &lessons.amendments {
            if Some(*own) == number && object.contains_key("type") {
                tree::add(object, keyword, value);
            }
        }
    });
    Ok(lessons)
}

/// Numbers the objects. A union of one has the number of that one, as the model makes them one.
fn each_numbered(schema: &mut TypeSchema, mut visit: impl FnMut(Option<usize>, &mut tree::Object)) {
    let mut next = 0;
    for part in schema.parts_mut() {
        tree::each_mut(part, &mut |object| {
            let is_object = object.get("type").is_some_and(|it| tree::names(it, "object"));
            let only = ["oneOf", "anyOf"].iter().filter_map(|it| object.get(*it)?.as_array());
            let is_one = only
                .into_iter()
                .any(|all| matches!(&all[..], [it] if tree::has_type(it, "object")));
            visit((is_object || is_one).then_some(next), object);
            next += usize::from(is_object);
        });
    }
}

struct Probe<'a> {
    types: &'a Types,
    read: Read,
    has_untagged: bool,
    pending: VecDeque<(&'a Schema, Site, Origin)>,
    lessons: Lessons,
}

/// Where a schema of the model came from.
#[derive(Clone, Copy, Default)]
struct Origin {
    number: Option<usize>,
    is_variant: bool,
}

impl<'a> Probe<'a> {
    fn visit(&mut self, schema: &'a Schema, mut site: Site, mut origin: Origin) {
        origin.number = schema.notes.description.parse().ok().or(origin.number);
        let is_plain = !matches!(schema.kind, Kind::Named(_) | Kind::Union(_));
        if self.has_untagged && is_plain && !self.is_of_output() {
            self.note_trials(&schema.kind, &site);
        }
        match &schema.kind {
            Kind::Named(id) => self.pending.push_front((&self.types[*id].schema, site, origin)),
            Kind::Union(options) => {
                let union = Union::new(options, self.types);
                origin.is_variant |= union.variants.len() > 1;
                site.is_untagged |= union.variants.len() > 1 && union.tag().is_none();
                self.pending.extend(options.iter().map(|option| (option, site.clone(), origin)));
            }
            Kind::Object(object) if self.is_of_output() => self.sent_object(object, &site, origin),
            Kind::Object(object) => self.object(object, &site, origin),
            Kind::Array(array) => self.array(array, &site),
            _ if self.is_of_output() => {}
            Kind::String(text) if site.is_untagged => self.formats(text, &site),
            Kind::Number(it) if it.format.as_ref().is_some_and(|it| it.ends_with("int128")) => {
                let outcome = site.offer(self.read, "1");
                if outcome.expected().any(|text| text.ends_with("128 is not supported")) {
                    self.unbufferable(
                        &site,
                        "a 128-bit integer",
                        "`IntString<u128>` or `IntString<i128>`",
                    );
                }
            }
            Kind::Any if self.is_buffered_raw_value(&site) => {
                self.unbufferable(&site, "a `RawValue`", "a `serde_json::Value`");
            }
            _ => {}
        }
    }

    fn is_of_output(&self) -> bool {
        matches!(self.read, Read::Output(_))
    }

    fn is_buffered_raw_value(&self, site: &Site) -> bool {
        site.offer(self.read, "1").expected().any(|it| it == "any valid JSON value")
    }

    fn unbufferable(&mut self, site: &Site, what: &str, instead: &str) {
        self.lessons.problems.push(format!(
            "{} is {what}, which serde cannot read inside a flattened struct or an internally tagged \
             or untagged enum: use {instead}, or move it out of there",
            site.name()
        ));
    }

    fn amend(&mut self, origin: Origin, keyword: &'static str, value: Value) {
        self.lessons.amendments.extend(origin.number.map(|number| (number, keyword, value)));
    }

    fn sample_or_null(&self, schema: &Schema) -> String {
        samples::sample(self.types, schema, 0).unwrap_or_else(|| "null".into())
    }

    fn array(&mut self, array: &'a Array, site: &Site) {
        let count = array.prefix.len().max(array.size.min.min(32) as usize).max(1);
        let items = array.prefix.iter().chain(std::iter::repeat(&array.rest)).take(count);
        // One item alone needs no sample beside it.
        let beside = items.clone().filter(|_| count > 1);
        let texts: Vec<String> = beside.map(|item| self.sample_or_null(item)).collect();
        for (index, item) in items.take(array.prefix.len().max(1)).enumerate() {
            let before: String = texts.iter().take(index).map(|it| format!("{it},")).collect();
            let after: String = texts.iter().skip(index + 1).map(|it| format!(",{it}")).collect();
            let site =
                site.inside(Step::Index(index), &format!("[{before}"), Some(&format!("{after}]")));
            self.pending.push_back((item, site, Origin::default()));
        }
        let has_one_length = array.prefix.is_empty() && array.size.max == Some(array.size.min);
        if has_one_length && site.is_untagged && !self.is_of_output() {
            let whole = vec![self.sample_or_null(&array.rest); count];
            self.note_if_unkept(site, "minItems", &format!("[{}]", whole.join(",")), "[]");
        }
    }

    fn formats(&mut self, text: &Text, site: &Site) {
        for format in &text.formats {
            if let Some(good) = samples::of_format(format) {
                self.note_if_unkept(site, format, &quoted(good), r#""( %""#);
            }
        }
    }

    /// A `Url` refuses what is no URL, and a `String` under `#[schemars(url)]` does not.
    fn note_if_unkept(&mut self, site: &Site, rule: &str, good: &str, bad: &str) {
        if site.offer(self.read, bad).errors.len() <= site.offer(self.read, good).errors.len() {
            self.lessons.unkept.insert(rule.to_owned());
        }
    }
}
