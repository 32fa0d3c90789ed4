//! The named types of one document.

use std::collections::{BTreeSet, HashMap};
use std::ops::{Index, IndexMut};

use anyhow::{Context as _, Result, bail, ensure};
use serde_json::Value;

use super::read::{MAX_DEPTH, Reader};
use super::{Kind, Schema};

/// Which way the values of a schema travel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Input,
    Output,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TypeId(pub usize);

/// One form of a named type. A name has several where, say, its input and output differ.
#[derive(Debug)]
pub struct Named {
    pub name: String,
    pub schema: Schema,
    /// Whether a `$ref` leads here. Every cycle passes through such a type; any other type has a
    /// greater id than the types inside it.
    pub referenced: bool,
    /// Whether it occurs in a reply.
    pub is_output: bool,
}

#[derive(Debug, Default)]
pub struct Types {
    all: Vec<Named>,
    inlined: HashMap<(String, Schema), TypeId>,
    /// The places where reading had to leave a keyword out, and the keyword.
    pub unsupported: BTreeSet<(String, String)>,
}

impl Types {
    /// Reads one self-contained schema, and adds the types that it names.
    pub fn read(&mut self, json: &Value, direction: Direction, place: &str) -> Result<Schema> {
        let place = place.escape_debug().to_string();
        let first = self.all.len();
        let schema = Reader::new(self, json, direction, &place).read();
        let checked = schema.and_then(|schema| {
            let mut depths = HashMap::new();
            for id in first..self.all.len() {
                self.check_grounded(TypeId(id), 0, &mut depths)?;
            }
            Ok(schema)
        });
        checked.with_context(|| format!("at `{place}`"))
    }

    pub fn ids(&self) -> impl Iterator<Item = TypeId> + Clone + use<> {
        (0..self.all.len()).map(TypeId)
    }

    /// Adds a type that was written in place, unless the same one has been seen before.
    pub(super) fn inline(&mut self, name: &str, schema: Schema) -> TypeId {
        let entry = self.inlined.entry((name.to_owned(), schema));
        *entry.or_insert_with_key(|(name, schema)| {
            self.all.push(Named::new(name, schema.clone(), false));
            TypeId(self.all.len() - 1)
        })
    }

    /// Adds the target of a `$ref`, whose schema is filled in later.
    pub(super) fn reserve(&mut self, name: &str) -> TypeId {
        self.all.push(Named::new(name, Schema::default(), true));
        TypeId(self.all.len() - 1)
    }

    /// Refuses `A = A | string`, which describes no value and would keep any checker going round.
    fn check_grounded(
        &self,
        id: TypeId,
        depth: usize,
        finished: &mut HashMap<TypeId, bool>,
    ) -> Result<()> {
        ensure!(depth < MAX_DEPTH, "the schema is nested too deeply");
        match finished.get(&id) {
            Some(true) => return Ok(()),
            Some(false) => bail!(
                "`{}` is one of its own alternatives, with no object or array in between",
                self[id].name.escape_debug()
            ),
            None => finished.insert(id, false),
        };
        let options = match &self[id].schema.kind {
            Kind::Union(options) => options,
            _ => std::slice::from_ref(&self[id].schema),
        };
        for option in options {
            if let Kind::Named(inner) = option.kind {
                self.check_grounded(inner, depth + 1, finished)?;
            }
        }
        finished.insert(id, true);
        Ok(())
    }
}

impl Named {
    fn new(name: &str, schema: Schema, referenced: bool) -> Self {
        Self { name: name.to_owned(), schema, referenced, is_output: false }
    }
}

impl Index<TypeId> for Types {
    type Output = Named;

    fn index(&self, id: TypeId) -> &Named {
        &self.all[id.0]
    }
}

impl IndexMut<TypeId> for Types {
    fn index_mut(&mut self, id: TypeId) -> &mut Named {
        &mut self.all[id.0]
    }
}
