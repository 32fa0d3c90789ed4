//! Distinct names for the types of an API, whatever the order of its routes.
//!
//! A type keeps its own name unless another has it too. Then each adds what tells it apart: first
//! its type arguments (`BatchInvoice`), then its modules (`BillingStatus`), and at last a number.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use heck::ToUpperCamelCase;
use serde_json::Value;

use super::{Direction, Origin, TypeSchema, tree};

/// One form of one type. Types that are local to two functions of a module share their origin, so
/// the content is part of the key.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Form {
    origin: Origin,
    direction: Direction,
    content: String,
}

#[derive(Debug)]
pub(crate) struct Names(BTreeMap<Form, Name>);

#[derive(Debug)]
struct Name {
    /// The same in both directions.
    title: String,
    /// For a document with one table of all types, where a differing input needs its own name.
    component: String,
}

impl Names {
    pub(crate) fn new<'a>(schemas: impl IntoIterator<Item = &'a TypeSchema>) -> Self {
        let mut forms = BTreeMap::<Form, Vec<Origin>>::new();
        for schema in schemas {
            for (key, def) in &schema.defs {
                let uses = tree::references(def).into_iter().map(|key| schema.origins[key].clone());
                forms.entry(schema.form(key).clone()).or_insert_with(|| uses.collect());
            }
        }
        let mut taken = BTreeSet::new();
        let titles = titles(forms.keys().map(|form| &form.origin).collect(), &mut taken);
        let two_faced = two_faced(&forms);

        let mut names = BTreeMap::<Form, Name>::new();
        let mut previous: Option<&Form> = None;
        for form in forms.keys() {
            let own = &titles[&form.origin];
            let repeated = previous.is_some_and(|last| {
                (&last.origin, last.direction) == (&form.origin, form.direction)
            });
            let title = if repeated { claim(own, &mut taken) } else { own.clone() };
            let component = match form.direction {
                Direction::Input if two_faced.contains(&form.origin) => {
                    claim(&format!("{title}Input"), &mut taken)
                }
                _ => title.clone(),
            };
            names.insert(form.clone(), Name { title, component });
            previous = Some(form);
        }
        Self(names)
    }

    pub(crate) fn title(&self, schema: &TypeSchema, key: &str) -> &str {
        &self.0[schema.form(key)].title
    }

    pub(crate) fn component(&self, schema: &TypeSchema, key: &str) -> &str {
        &self.0[schema.form(key)].component
    }
}

impl TypeSchema {
    pub(super) fn form(&self, key: &str) -> &Form {
        &self.forms.get_or_init(|| self.forms())[key]
    }

    /// As they are now, by their keys.
    pub(super) fn forms(&self) -> BTreeMap<String, Form> {
        let form = |(key, def): (&String, &Arc<Value>)| {
            let mut content = Value::clone(def);
            tree::rewrite_references(&mut content, |key| self.origins[key].id.clone());
            content.sort_all_objects();
            let (origin, content) = (self.origins[key].clone(), content.to_string());
            (key.clone(), Form { origin, direction: self.direction, content })
        };
        self.defs.iter().map(form).collect()
    }
}

/// The types whose input form is not their output form, or that contain such a type.
fn two_faced(forms: &BTreeMap<Form, Vec<Origin>>) -> BTreeSet<&Origin> {
    let outputs: BTreeSet<&Origin> = forms
        .keys()
        .filter(|form| form.direction == Direction::Output)
        .map(|form| &form.origin)
        .collect();
    let both_ways = || {
        forms.iter().filter(|(form, _)| {
            form.direction == Direction::Input && outputs.contains(&form.origin)
        })
    };
    let mut found: BTreeSet<&Origin> = both_ways()
        .filter(|(form, _)| {
            !forms.contains_key(&Form { direction: Direction::Output, ..(*form).clone() })
        })
        .map(|(form, _)| &form.origin)
        .collect();
    loop {
        let before = found.len();
        for (form, uses) in both_ways() {
            if uses.iter().any(|used| found.contains(used)) {
                found.insert(&form.origin);
            }
        }
        if found.len() == before {
            return found;
        }
    }
}

fn titles<'a>(
    origins: BTreeSet<&'a Origin>,
    taken: &mut BTreeSet<String>,
) -> BTreeMap<&'a Origin, String> {
    let mut namesakes = BTreeMap::<&str, Vec<&Origin>>::new();
    for origin in origins {
        namesakes.entry(&origin.name).or_default().push(origin);
    }
    let mut groups: Vec<_> = namesakes.into_values().collect();
    // A type that needs no qualifier has the first claim to its name.
    groups.sort_by_key(|group| group.len() > 1);

    let mut titles = BTreeMap::new();
    for group in groups {
        let at = |depth| group.iter().map(move |origin| qualified(origin, depth));
        let deepest = group.iter().map(|origin| origin.id.matches("::").count()).max().unwrap_or(0);
        let depth =
            (0..=deepest).find(|depth| at(*depth).collect::<BTreeSet<_>>().len() == group.len());
        for (origin, name) in group.iter().zip(at(depth.unwrap_or(0))) {
            let name = if group.len() == 1 { &origin.name } else { &name };
            titles.insert(*origin, claim(name, taken));
        }
    }
    titles
}

/// The name with its type arguments, each after as many as `depth` of its modules.
fn qualified(origin: &Origin, depth: usize) -> String {
    let paths = origin.id.split(|c: char| !(c.is_alphanumeric() || c == '_' || c == ':'));
    let mut name = String::new();
    for (index, path) in paths.filter(|path| !path.is_empty()).enumerate() {
        let mut segments: Vec<&str> = path.split("::").collect();
        let last = segments.pop().unwrap_or_default();
        name.extend(
            segments[segments.len().saturating_sub(depth)..]
                .iter()
                .map(|module| module.to_upper_camel_case()),
        );
        name += &if index == 0 { origin.name.clone() } else { last.to_upper_camel_case() };
    }
    name
}

/// Takes `wanted`, in the characters that OpenAPI allows, or else the next free number after it.
fn claim(wanted: &str, taken: &mut BTreeSet<String>) -> String {
    let wanted = wanted.replace(|c: char| !(c.is_ascii_alphanumeric() || "_.-".contains(c)), "_");
    let name = first_free(&wanted, |name| !taken.contains(name));
    taken.insert(name.clone());
    name
}

/// `name` if it is free, or else the first of `name2`, `name3` and so on that is.
pub(crate) fn first_free(name: &str, is_free: impl Fn(&str) -> bool) -> String {
    let numbered = (2..).map(|number| format!("{name}{number}"));
    let mut names = std::iter::once(name.to_owned()).chain(numbered);
    names.find(|name| is_free(name)).expect("numbers do not run out")
}
