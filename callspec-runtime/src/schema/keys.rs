//! The keys of the maps in outputs.
//!
//! schemars writes a `BTreeMap<Uuid, T>` as it does a `BTreeMap<String, T>`. A Rust client that shares
//! the type reads only UUIDs, so `diff` has to see the difference. Such a type has a `Deserialize`,
//! which is [probed](probe) as that of an input is.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value;

use super::names::Form;
use super::probe::{self, Read};
use super::{Direction, SchemaFn, TypeSchema, tree};
use crate::json::{Misread, Reader};

/// The `Deserialize` of a type that a route sends, if it has one.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub struct ReadBack(Option<Read>);

impl ReadBack {
    pub const NONE: Self = Self(None);

    /// To ask for `DeserializeOwned` would be a compile error for a `&'static str`, and not a "no".
    pub const fn of<T: Deserialize<'static>>() -> Self {
        Self(Some(Read::Output(read::<T>)))
    }
}

fn read<T: Deserialize<'static>>(reader: Reader<'_, 'static>) -> Result<(), Misread> {
    match T::deserialize(reader) {
        Ok(_) => Ok(()),
        Err(misread) => Err(misread),
    }
}

/// Keywords to add to one schema, each with the place of its map among the maps there.
type Keywords = Vec<(usize, &'static str, Value)>;

/// What is learned of a named type holds wherever it is sent, or it would get a second name.
#[derive(Default)]
pub(crate) struct OutputKeys {
    named: BTreeMap<Form, Keywords>,
    /// By the address of the `SchemaFn`.
    roots: HashMap<usize, Keywords>,
}

impl OutputKeys {
    pub(crate) fn learn(&mut self, source: SchemaFn, ReadBack(read): ReadBack) {
        let Some(read) = read.filter(|_| !self.roots.contains_key(&(source as usize))) else {
            return;
        };
        // What is wrong with the type is reported where it is used.
        let Ok(plain) = TypeSchema::of(source, Direction::Output) else { return };
        let mut keyed = plain.clone();
        if plain.parts().any(|part| tree::any(part, is_map)) {
            keyed.note_enums();
            _ = probe::learn(&mut keyed, read);
        }
        self.roots.insert(source as usize, of_maps(&keyed.root));
        for (key, def) in keyed.defs.iter().filter(|(key, def)| plain.defs[*key] != **def) {
            self.named.entry(plain.form(key).clone()).or_default().extend(of_maps(def));
        }
    }

    /// `schema` is the output that `source` gives.
    pub(crate) fn state(&self, source: SchemaFn, schema: &mut TypeSchema) {
        add(&mut schema.root, self.roots.get(&(source as usize)));
        if !self.named.is_empty() {
            let forms = schema.forms();
            for (key, def) in &mut schema.defs {
                add(Arc::make_mut(def), self.named.get(&forms[key]));
            }
        }
    }
}

fn is_map(object: &tree::Object) -> bool {
    object.contains_key("patternProperties")
        || object.get("additionalProperties").is_some_and(|values| *values != false)
}

fn of_maps(schema: &Value) -> Keywords {
    let mut maps = Vec::new();
    tree::each(schema, &mut |object| maps.extend(is_map(object).then_some(object)));
    let of_map = |(place, map): (usize, &tree::Object)| {
        probe::OF_KEYS.map(|keyword| Some((place, keyword, map.get(keyword)?.clone())))
    };
    maps.into_iter().enumerate().flat_map(of_map).flatten().collect()
}

fn add(schema: &mut Value, keywords: Option<&Keywords>) {
    let Some(keywords) = keywords else { return };
    let mut place = 0;
    tree::each_mut(schema, &mut |object| {
        if is_map(object) {
            for (_, keyword, value) in keywords.iter().filter(|(own, ..)| *own == place) {
                object.insert((*keyword).to_owned(), value.clone());
            }
            place += 1;
        }
    });
}
