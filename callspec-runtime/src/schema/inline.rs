//! One self-contained schema. While it is small, named types stand in place, and only recursive ones
//! use `$defs`. Otherwise all do, so that its size is linear in the number of types.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::tree::{self, Object};
use super::{Names, TypeSchema, tidy};

/// How many times a schema may have a named type written out.
const MAX_INLINED: usize = 64;

impl TypeSchema {
    /// The schema by itself, where no other type's name is in the way.
    pub(crate) fn standalone(&self) -> Value {
        let (names, mut left) = (Names::new([self]), MAX_INLINED);
        let linked = if self.fits(&self.root, &mut Vec::new(), &mut left) {
            self.recursive()
        } else {
            let is_root = |key: &&String| tree::reference(&self.root) == Some(key);
            let is_held = |key: &&String| {
                self.defs.values().flat_map(|def| tree::references(def)).any(|it| it == *key)
            };
            self.defs
                .keys()
                .filter(|key| !is_root(key) || is_held(key))
                .map(String::as_str)
                .collect()
        };
        let inliner = Inliner { schema: self, names: &names, linked };
        let mut root = self.root.clone();
        inliner.expand(&mut root, true);
        if !inliner.linked.is_empty() {
            let entry = |key: &&str| (names.title(self, key).to_owned(), inliner.definition(key));
            let defs: Object = inliner.linked.iter().map(entry).collect();
            tree::as_object(&mut root).insert("$defs".to_owned(), defs.into());
        }
        root.sort_all_objects();
        root
    }

    /// Whether the named types in `part` can be written out, up to where one is inside itself.
    fn fits<'a>(&'a self, part: &'a Value, around: &mut Vec<&'a str>, left: &mut usize) -> bool {
        tree::references(part).into_iter().all(|key| {
            if around.contains(&key) {
                return true;
            }
            let Some(fewer) = left.checked_sub(1) else { return false };
            *left = fewer;
            around.push(key);
            let fits = self.fits(&self.defs[key], around, left);
            around.pop();
            fits
        })
    }

    /// The definitions that contain themselves.
    pub(super) fn recursive(&self) -> BTreeSet<&str> {
        let contains_itself =
            |key: &&String| tree::reachable(&self.defs[*key], &self.defs).contains(*key);
        self.defs.keys().filter(contains_itself).map(String::as_str).collect()
    }
}

struct Inliner<'a> {
    schema: &'a TypeSchema,
    names: &'a Names,
    /// The definitions that stay under `$defs`.
    linked: BTreeSet<&'a str>,
}

impl Inliner<'_> {
    fn definition(&self, key: &str) -> Value {
        let mut def = Value::clone(&self.schema.defs[key]);
        self.expand(&mut def, false);
        tree::as_object(&mut def)
            .insert("title".to_owned(), self.names.title(self.schema, key).into());
        def
    }

    /// The root is written out even if it is recursive: tools look there for its fields.
    fn expand(&self, schema: &mut Value, is_root: bool) {
        for (_, child) in tree::children_mut(schema) {
            self.expand(child, false);
        }
        let Some(key) = tree::reference(schema).map(str::to_owned) else { return };
        if self.linked.contains(key.as_str()) && !is_root {
            schema["$ref"] = format!("#/$defs/{}", self.names.title(self.schema, &key)).into();
        } else {
            let mut beside = std::mem::replace(schema, self.definition(&key));
            tree::as_object(&mut beside).remove("$ref");
            narrow(schema, beside);
        }
    }
}

/// Adds to a named type what one field says about it.
fn narrow(schema: &mut Value, mut beside: Value) {
    let schema = tree::as_object(schema);
    for (keyword, value) in std::mem::take(tree::as_object(&mut beside)) {
        if tree::ANNOTATIONS.contains(&keyword.as_str()) {
            schema.insert(keyword, value);
            continue;
        }
        match schema.get_mut(&keyword) {
            None => drop(schema.insert(keyword, value)),
            Some(known) if *known == value => {}
            Some(items) if keyword == "items" => narrow(items, value),
            Some(_) if keyword.starts_with("min") || keyword.starts_with("max") => {
                tidy::tighten(schema, &keyword, value);
            }
            Some(_) => {
                if let Value::Array(all) = schema.entry("allOf").or_insert_with(|| json!([])) {
                    all.push(json!({ keyword: value }));
                }
            }
        }
    }
}
