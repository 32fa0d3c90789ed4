//! Schemas that all apply to one value, gathered through `allOf` and `$ref`.

use std::collections::{BTreeMap, HashSet};
use std::ptr;

use anyhow::{Context as _, Result, bail};
use percent_encoding::percent_decode_str;
use serde_json::{Map, Value};

use super::Notes;
use super::keywords::restricts;

pub type Keywords = Map<String, Value>;

#[derive(Clone, Debug, Default)]
pub struct Conjunction<'a> {
    /// The schemas that restrict the value by keywords of their own.
    pub parts: Vec<&'a Keywords>,
    /// The lists of an `anyOf` or `oneOf`, from each of which one schema applies.
    pub choices: Vec<&'a Vec<Value>>,
    /// Whether one of the schemas is `false`.
    pub never: bool,
}

/// Where a `$ref` is looked up: among the document's types, and then in the schema that holds it.
#[derive(Clone, Copy, Debug)]
pub struct Roots<'a> {
    pub defs: &'a BTreeMap<String, Value>,
    pub schema: &'a Value,
}

/// The schema that a `$ref` leads to.
#[derive(Debug)]
pub struct Target<'a> {
    pub name: String,
    pub json: &'a Value,
}

/// Tells conjunctions apart by where their target, parts and choices stand in the document.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Identity(usize, Vec<usize>, Vec<usize>, bool);

/// What the gathered schemas say besides their rules.
#[derive(Debug, Default)]
pub struct Labels<'a> {
    pub title: Option<&'a str>,
    pub notes: Notes,
    /// The first schema that a `$ref` led to.
    pub target: Option<Target<'a>>,
    /// How many schemas were looked at.
    pub visited: usize,
}

impl<'a> Conjunction<'a> {
    /// Adds `schemas`, and all that they include.
    pub fn gather(&mut self, schemas: &[&'a Value], roots: Roots<'a>) -> Result<Labels<'a>> {
        let mut labels = Labels::default();
        let mut pending: Vec<_> = schemas.iter().rev().copied().collect();
        let mut seen = HashSet::new();
        while let Some(schema) = pending.pop() {
            labels.visited += 1;
            let keywords = match schema {
                Value::Object(keywords) => keywords,
                Value::Bool(admits) => {
                    self.never |= !admits;
                    continue;
                }
                _ => bail!("a schema must be an object or a boolean"),
            };
            if labels.visited == 1 {
                labels.title = title(schema);
                labels.notes = notes(schema);
            }
            if let Some(pointer) = local_reference(keywords) {
                let target = roots.resolve(pointer)?;
                if seen.insert(ptr::from_ref(target.json)) {
                    pending.push(target.json);
                }
                labels.target.get_or_insert(target);
            }
            pending.extend(list(keywords, "allOf")?.into_iter().flatten().rev());
            // `oneOf` is read as `anyOf`: variants exclude each other by their tags, and the
            // TypeScript tool writes `oneOf` for unions that overlap.
            for keyword in ["anyOf", "oneOf"] {
                self.choices.extend(list(keywords, keyword)?);
            }
            if restricts(keywords) {
                self.parts.push(keywords);
            }
        }
        keep_first(&mut self.parts);
        keep_first(&mut self.choices);
        Ok(labels)
    }

    pub fn identity(&self, target: &Target<'_>) -> Identity {
        let target = ptr::from_ref(target.json).addr();
        Identity(target, addresses(&self.parts), addresses(&self.choices), self.never)
    }
}

/// The JSON pointer of a `$ref` that stays inside the schema.
pub fn local_reference(keywords: &Keywords) -> Option<&str> {
    let pointer = keywords.get("$ref")?.as_str()?.strip_prefix('#')?;
    (pointer.is_empty() || pointer.starts_with('/')).then_some(pointer)
}

impl<'a> Roots<'a> {
    fn resolve(self, pointer: &str) -> Result<Target<'a>> {
        let pointer = percent_decode_str(pointer).decode_utf8_lossy();
        let json = self.in_defs(&pointer).or_else(|| self.schema.pointer(&pointer));
        let json = json.with_context(|| format!("`#{}` does not exist", pointer.escape_debug()))?;
        let name = title(json).or(pointer.rsplit('/').next());
        Ok(Target { name: name.unwrap_or_default().to_owned(), json })
    }

    fn in_defs(self, pointer: &str) -> Option<&'a Value> {
        let path = pointer.strip_prefix("/$defs/")?;
        let (key, inside) = path.split_at(path.find('/').unwrap_or(path.len()));
        self.defs.get(&key.replace("~1", "/").replace("~0", "~"))?.pointer(inside)
    }
}

fn list<'a>(keywords: &'a Keywords, keyword: &str) -> Result<Option<&'a Vec<Value>>> {
    match keywords.get(keyword) {
        None => Ok(None),
        Some(Value::Array(schemas)) => Ok(Some(schemas)),
        Some(_) => bail!("`{keyword}` must be a list of schemas"),
    }
}

fn title(schema: &Value) -> Option<&str> {
    schema["title"].as_str().filter(|title| !title.is_empty())
}

pub fn notes(schema: &Value) -> Notes {
    Notes {
        description: schema["description"].as_str().unwrap_or("").to_owned(),
        default: schema.get("default").cloned().map(Box::new),
        example: schema["examples"].get(0).cloned().map(Box::new),
        deprecated: schema["deprecated"] == true,
        patch: schema["x-patch"] == true,
        message: schema["x-message"].as_str().map(str::to_owned),
    }
}

fn keep_first<T>(items: &mut Vec<&T>) {
    if items.len() > 1 {
        let mut seen = HashSet::new();
        items.retain(|item| seen.insert(ptr::from_ref(*item)));
    }
}

fn addresses<T>(items: &[&T]) -> Vec<usize> {
    let mut all: Vec<_> = items.iter().map(|item| ptr::from_ref(*item).addr()).collect();
    all.sort_unstable();
    all
}
