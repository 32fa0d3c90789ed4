//! One self-contained schema: named types stand in place, and only recursive ones use `$defs`.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::tree::{self, Object};
use super::{Names, TypeSchema, tidy};

impl TypeSchema {
    /// The schema by itself, where no other type's name is in the way.
    pub(crate) fn standalone(&self) -> Value {
        self.inline(&Names::new([self]))
    }

    pub(crate) fn inline(&self, names: &Names) -> Value {
        let inliner = Inliner { schema: self, names, recursive: self.recursive() };
        let mut root = self.root.clone();
        inliner.expand(&mut root, true);
        if !inliner.recursive.is_empty() {
            let entry = |key: &&str| (names.title(self, key).to_owned(), inliner.definition(key));
            let defs: Object = inliner.recursive.iter().map(entry).collect();
            tree::as_object(&mut root).insert("$defs".to_owned(), defs.into());
        }
        root.sort_all_objects();
        root
    }
}

struct Inliner<'a> {
    schema: &'a TypeSchema,
    names: &'a Names,
    recursive: BTreeSet<&'a str>,
}

impl Inliner<'_> {
    fn definition(&self, key: &str) -> Value {
        let mut def = self.schema.defs[key].clone();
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
        if self.recursive.contains(key.as_str()) && !is_root {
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
