//! The one table of a document's named types.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::schema::{Names, TypeSchema, tree};

/// Gathers the types that a document refers to, each once, however many routes use it.
pub(crate) struct Definitions<'a> {
    names: &'a Names,
    /// What stands before a key in a reference, such as `#/$defs/`.
    location: &'static str,
    pub(crate) by_key: BTreeMap<String, Definition>,
}

pub(crate) struct Definition {
    /// The name of the Rust type. The key may add `Input` to it.
    pub(crate) title: String,
    pub(crate) schema: Value,
}

impl<'a> Definitions<'a> {
    pub(crate) fn new(names: &'a Names, location: &'static str) -> Self {
        Self { names, location, by_key: BTreeMap::new() }
    }

    /// The schema of a whole type, as the document has it.
    pub(crate) fn root(&mut self, schema: &TypeSchema) -> Value {
        self.part(schema, &schema.root)
    }

    /// A part of `owner`, as the document has it. The types that it leads to join the table.
    pub(crate) fn part(&mut self, owner: &TypeSchema, part: &Value) -> Value {
        let mut waiting = tree::references(part);
        while let Some(key) = waiting.pop() {
            let component = self.names.component(owner, key);
            if !self.by_key.contains_key(component) {
                let title = self.names.title(owner, key).to_owned();
                let schema = self.linked(owner, &owner.defs[key]);
                self.by_key.insert(component.to_owned(), Definition { title, schema });
                waiting.extend(tree::references(&owner.defs[key]));
            }
        }
        self.linked(owner, part)
    }

    fn linked(&self, owner: &TypeSchema, part: &Value) -> Value {
        let mut part = part.clone();
        tree::rewrite_references(&mut part, |key| {
            format!("{}{}", self.location, self.names.component(owner, key))
        });
        sorted(part)
    }
}

/// serde_json's `preserve_order` feature, which any crate may turn on, must change no document.
pub(crate) fn sorted(mut value: Value) -> Value {
    value.sort_all_objects();
    value
}
