//! The named types of one document.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::mem;
use std::ops::{Index, IndexMut};

use anyhow::{Result, bail, ensure};

use super::read::MAX_DEPTH;
use super::{Kind, Schema, graph};

/// Which way the values of a schema travel. One type can have two schemas: a field with a default is
/// optional only on its way in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Direction {
    Output,
    Input,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TypeId(pub usize);

/// One form of a named type. A name has several where, say, its input and output differ.
#[derive(Debug)]
pub struct Named {
    pub name: String,
    pub schema: Schema,
    /// Whether a `$ref` leads here, so that the type's notes are its own and not a field's.
    pub(super) referenced: bool,
    /// Set if the type holds itself. Types that hold each other have the same number.
    pub cycle: Option<usize>,
    /// See [`Types::weight`]. The type itself counts as one.
    pub weight: usize,
    /// Whether it occurs in a request or an export.
    pub is_input: bool,
    /// Whether it occurs in a reply.
    pub is_output: bool,
}

#[derive(Debug, Default)]
pub struct Types {
    all: Vec<Named>,
    ordered: Vec<TypeId>,
    inlined: HashMap<(String, Schema), TypeId>,
    /// The places where reading had to leave a keyword out, and the keyword.
    pub unsupported: BTreeSet<(String, String)>,
}

impl Types {
    pub fn ids(&self) -> impl ExactSizeIterator<Item = TypeId> + Clone + use<> {
        (0..self.all.len()).map(TypeId)
    }

    /// Every type, each after the types that it holds, as far as cycles allow.
    pub fn ordered(&self) -> &[TypeId] {
        &self.ordered
    }

    /// What a schema is, behind any names.
    pub fn resolve<'a>(&'a self, mut schema: &'a Schema) -> &'a Schema {
        while let Kind::Named(id) = schema.kind {
            schema = &self[id].schema;
        }
        schema
    }

    /// What a value of the schema may be. None of them is a union, a named type or `Never`.
    pub fn alternatives<'a>(&'a self, schema: &'a Schema) -> Vec<&'a Schema> {
        let (mut found, mut pending, mut seen) = (Vec::new(), vec![schema], HashSet::new());
        while let Some(schema) = pending.pop() {
            match &schema.kind {
                Kind::Union(options) => pending.extend(options.iter().rev()),
                Kind::Named(id) if seen.insert(*id) => pending.push(&self[*id].schema),
                Kind::Named(_) | Kind::Never => {}
                _ => found.push(schema),
            }
        }
        found
    }

    /// The named types that a schema holds, at any depth.
    pub fn reached_from(&self, schema: &Schema) -> BTreeSet<TypeId> {
        let (mut found, mut pending) = (BTreeSet::new(), Vec::from_iter(schema.mentions()));
        while let Some(id) = pending.pop() {
            if found.insert(id) {
                pending.extend(self[id].schema.mentions());
            }
        }
        found
    }

    /// How many named types a schema would hold with each written out, apart from cycles.
    pub fn weight(&self, schema: &Schema) -> usize {
        schema.mentions().fold(0, |sum, id| sum.saturating_add(self[id].weight))
    }

    /// Notes the way in which the types of a schema travel.
    pub(super) fn mark(&mut self, schema: &Schema, direction: Direction) {
        let mut pending = Vec::from_iter(schema.mentions());
        while let Some(id) = pending.pop() {
            let named = &mut self[id];
            let travels = match direction {
                Direction::Input => &mut named.is_input,
                Direction::Output => &mut named.is_output,
            };
            if !mem::replace(travels, true) {
                pending.extend(named.schema.mentions());
            }
        }
    }

    /// Works out what depends on all the types together.
    pub(super) fn survey(&mut self) {
        let holds = |named: &Named| named.schema.mentions().map(|id| id.0).collect();
        let edges: Vec<Vec<usize>> = self.all.iter().map(holds).collect();
        for (number, group) in graph::components(&edges).into_iter().enumerate() {
            let is_cycle = group.len() > 1 || edges[group[0]].contains(&group[0]);
            for id in group.into_iter().map(TypeId) {
                self[id].cycle = is_cycle.then_some(number);
                self[id].weight = self.weight(&self[id].schema).saturating_add(1);
                self.ordered.push(id);
            }
        }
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
    pub(super) fn check_grounded(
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
        Self {
            name: name.to_owned(),
            schema,
            referenced,
            cycle: None,
            weight: 0,
            is_input: false,
            is_output: false,
        }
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
