//! From a Rust type to the schema that is both published and enforced.
//!
//! schemars' output is not yet true of the wire, so it goes through these passes:
//!
//! 1. [`generate`] runs schemars, and learns which Rust type each definition stands for.
//! 2. [`rules`] puts back the rules that schemars drops from a field of a named type.
//! 3. [`objects`] multiplies flattened enums out into plain objects, and closes those of inputs.
//! 4. [`tidy`] and [`defaults`] bound numbers by their Rust type, and make annotations stable.
//! 5. For an input, [`misfits`] refuses a rule that would not hold, [`probe`] learns the rest from
//!    its `Deserialize`, and [`untagged`] refuses variants that serde would mix up. For an output,
//!    [`keys`] adds what a `Deserialize` tells of its maps.
//!
//! [`names`] then names the types of a whole API, [`inline`] writes one self-contained schema, and
//! [`typed`] reads that into the model.

mod defaults;
mod generate;
mod habits;
mod inline;
mod keys;
mod misfits;
mod names;
mod objects;
mod patterns;
mod probe;
mod rules;
mod tidy;
pub(crate) mod tree;
mod typed;
mod untagged;

use std::collections::{BTreeMap, HashSet};
use std::sync::{Arc, OnceLock};

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::json::{Misread, Reader};
pub(crate) use crate::model::Direction;
pub(crate) use habits::Habits;
pub(crate) use keys::OutputKeys;
pub use keys::ReadBack;
pub(crate) use names::{Names, first_free};
pub(crate) use tidy::INPUT_DECIMAL;
pub(crate) use typed::model_of;

/// Gives the schema of one Rust type.
pub type SchemaFn = fn(&mut SchemaGenerator) -> Schema;

/// Runs the `Deserialize` of one Rust type.
type ReadFn = fn(Reader<'_, '_>) -> Result<(), Misread>;

/// A type that a route reads.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub struct InputType {
    pub(crate) schema: SchemaFn,
    read: Option<ReadFn>,
}

impl InputType {
    /// The input of a route that has none.
    pub const NONE: Self = Self { schema: no_input, read: None };

    pub const fn of<T: JsonSchema + DeserializeOwned>() -> Self {
        Self { schema: schema::<T>, read: Some(read::<T>) }
    }
}

/// What generated code names.
pub mod expansion {
    pub use super::data_schema;
}

/// A type's schema, and those of the named types in it. A `$ref` holds a bare key of `defs`.
#[derive(Clone, Debug)]
pub(crate) struct TypeSchema {
    pub(crate) direction: Direction,
    pub(crate) root: Value,
    pub(crate) defs: Defs,
    pub(crate) habits: Habits,
    origins: BTreeMap<String, Origin>,
    /// Made when the types are first named, by which time every pass has run.
    forms: OnceLock<BTreeMap<String, names::Form>>,
}

type Defs = BTreeMap<String, Arc<Value>>;

/// The Rust type behind a definition.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Origin {
    /// What it would like to be called: `Batch`.
    name: String,
    /// What tells it from its namesakes: `shop::Batch<shop::Invoice>`.
    id: String,
}

impl TypeSchema {
    /// The error says what is wrong with the type.
    pub(crate) fn of_input(input: InputType) -> Result<Self, String> {
        Self::new(input.schema, Direction::Input, input.read)
    }

    /// The error says what is wrong with the type.
    pub(crate) fn of(source: SchemaFn, direction: Direction) -> Result<Self, String> {
        Self::new(source, direction, None)
    }

    fn new(source: SchemaFn, direction: Direction, read: Option<ReadFn>) -> Result<Self, String> {
        let mut schema = generate::with_references(source, direction)?;
        defaults::drop_unstable(&mut schema, source)?;
        if direction == Direction::Input {
            rules::restore(&mut schema, source);
            schema.note_enums();
            schema.habits.source = Some(source);
        }
        objects::multiply_out(&mut schema)?;
        let used = tree::reachable(&schema.root, &schema.defs);
        schema.defs.retain(|key, _| used.contains(key));
        schema.parts_mut().for_each(|part| tree::each_mut(part, &mut tidy::tidy));
        if direction == Direction::Input {
            misfits::check(&schema)?;
            schema.learn_habits(read)?;
            schema.parts_mut().for_each(|part| tree::each_rule_mut(part, &mut objects::close));
        }
        Ok(schema)
    }

    /// Holds each definition that is in `pool` already from there, and adds the others. A type that
    /// a hundred routes lead to then takes its memory once.
    pub(crate) fn shared(mut self, pool: &mut HashSet<Arc<Value>>) -> Arc<Self> {
        for def in self.defs.values_mut() {
            match pool.get(def) {
                Some(known) => *def = Arc::clone(known),
                None => drop(pool.insert(Arc::clone(def))),
            }
        }
        Arc::new(self)
    }

    fn parts(&self) -> impl Iterator<Item = &Value> {
        std::iter::once(&self.root).chain(self.defs.values().map(Arc::as_ref))
    }

    fn parts_mut(&mut self) -> impl Iterator<Item = &mut Value> {
        std::iter::once(&mut self.root).chain(self.defs.values_mut().map(Arc::make_mut))
    }
}

/// The schema of `T`, as a `SchemaFn`.
pub fn schema<T: JsonSchema>(generator: &mut SchemaGenerator) -> Schema {
    generator.subschema_for::<T>()
}

/// The schema of an error's data. In a set, `T` is an enum tagged by the codes.
pub fn data_schema<T: JsonSchema>(
    generator: &mut SchemaGenerator,
    tag: Option<&str>,
    optional: bool,
) -> Schema {
    let whole = generator.subschema_for::<T>().to_value();
    let variant =
        |tag| tree::list(&whole, "oneOf").iter().find_map(|variant| variant["properties"].get(tag));
    let mut schema = tag.and_then(variant).unwrap_or(&whole).clone();
    // `None` is sent by leaving the data out, and not as `null`.
    match (optional, tree::without_null(&schema), tree::list(&schema, "type")) {
        (true, Some(some), _) => schema = some.clone(),
        (true, _, [one, none]) if none == "null" => schema["type"] = one.clone(),
        _ => {}
    }
    schema.try_into().expect("a part of a schema is a schema")
}

fn read<T: DeserializeOwned>(reader: Reader<'_, '_>) -> Result<(), Misread> {
    match T::deserialize(reader) {
        Ok(_) => Ok(()),
        Err(misread) => Err(misread),
    }
}

fn no_input(_: &mut SchemaGenerator) -> Schema {
    json_schema!({ "type": "object", "properties": {} })
}
