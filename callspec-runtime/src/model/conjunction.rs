//! Schemas that all apply to one value, gathered through `allOf` and `$ref`.

use std::collections::HashSet;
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

/// What the gathered schemas say besides their rules.
#[derive(Debug, Default)]
pub struct Labels<'a> {
    pub title: Option<&'a str>,
    pub notes: Notes,
    /// The name and notes of the first schema that a `$ref` led to.
    pub target: Option<(String, Notes)>,
    /// How many schemas were looked at.
    pub visited: usize,
}

impl<'a> Conjunction<'a> {
    /// Adds `schemas`, and all that they include. `root` is what a `$ref` is relative to.
    pub fn gather(&mut self, schemas: &[&'a Value], root: &'a Value) -> Result<Labels<'a>> {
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
                let (name, target) = resolve(pointer, root)?;
                labels.target.get_or_insert_with(|| (name, notes(target)));
                if seen.insert(ptr::from_ref(target)) {
                    pending.push(target);
                }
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

    /// Tells conjunctions apart by where their schemas stand in the document.
    pub fn identity(&self) -> (Vec<usize>, Vec<usize>, bool) {
        (addresses(&self.parts), addresses(&self.choices), self.never)
    }
}

/// The JSON pointer of a `$ref` that stays inside the schema.
pub fn local_reference(keywords: &Keywords) -> Option<&str> {
    let pointer = keywords.get("$ref")?.as_str()?.strip_prefix('#')?;
    (pointer.is_empty() || pointer.starts_with('/')).then_some(pointer)
}

fn resolve<'a>(pointer: &str, root: &'a Value) -> Result<(String, &'a Value)> {
    let pointer = percent_decode_str(pointer).decode_utf8_lossy();
    let target = root.pointer(&pointer);
    let target = target.with_context(|| format!("`#{}` does not exist", pointer.escape_debug()))?;
    let name = title(target).or(pointer.rsplit('/').next());
    Ok((name.unwrap_or_default().to_owned(), target))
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

fn notes(schema: &Value) -> Notes {
    Notes {
        description: schema["description"].as_str().unwrap_or("").to_owned(),
        default: schema.get("default").cloned(),
        deprecated: schema["deprecated"] == true,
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
