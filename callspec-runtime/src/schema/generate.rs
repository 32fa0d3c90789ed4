//! Running schemars. Each type has a generator to itself, so that its schema owes nothing to the
//! order of routes.

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock};

use percent_encoding::percent_decode_str;
use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde_json::Value;

use super::{Defs, Direction, Habits, Origin, SchemaFn, TypeSchema, tree};

fn settings(direction: Direction, inline: bool) -> SchemaSettings {
    let settings =
        SchemaSettings::draft2020_12().with(|settings| settings.inline_subschemas = inline);
    match direction {
        Direction::Input => settings.for_deserialize(),
        Direction::Output => settings.for_serialize(),
    }
}

/// The input schema with named types written in place, except for those with these ids.
///
/// schemars inlines all types or none, and inlining all takes exponential time where each type holds
/// two of the next. But it does refer to a type that it is in the middle of. So `source` is run from
/// inside a nest of stand-ins, each of which goes by one of the ids.
pub(super) fn inlined_but_for(ids: Vec<String>, source: SchemaFn) -> (Value, Defs) {
    thread_local! {
        /// schemars asks a type for its id and its schema without giving it any state.
        static NEST: RefCell<(Vec<String>, Option<SchemaFn>)> = RefCell::default();
    }

    struct StandIn;

    impl JsonSchema for StandIn {
        fn inline_schema() -> bool {
            true
        }

        fn schema_name() -> Cow<'static, str> {
            NEST.with_borrow(|(ids, _)| ids.last().cloned().unwrap_or_default().into())
        }

        fn json_schema(generator: &mut SchemaGenerator) -> Schema {
            match NEST.with_borrow_mut(|(ids, source)| (ids.pop(), *source)) {
                (None, Some(source)) => source(generator),
                _ => generator.subschema_for::<Self>(),
            }
        }
    }

    NEST.set((ids, Some(source)));
    let mut generator = settings(Direction::Input, true).into_generator();
    let root = generator.subschema_for::<StandIn>().to_value();
    (root, take_definitions(&mut generator))
}

/// The key of the definition that schemars means by a `$ref`.
pub(super) fn key_of(target: &str) -> String {
    let key = percent_decode_str(target.trim_start_matches("#/$defs/")).decode_utf8_lossy();
    key.replace("~1", "/").replace("~0", "~")
}

pub(super) fn with_references(
    source: SchemaFn,
    direction: Direction,
) -> Result<TypeSchema, String> {
    let mut generator = settings(direction, false).into_generator();
    let root = source(&mut generator).to_value();
    let defs: Defs = take_definitions(&mut generator);
    let (origins, habits) = (origins(&mut generator, &defs)?, Habits::default());
    let mut schema = TypeSchema { direction, root, defs, habits, origins, forms: OnceLock::new() };

    let keys: Vec<String> = schema.defs.keys().cloned().collect();
    let mut outside = None;
    for part in schema.parts_mut() {
        // serde_json's `preserve_order` feature, which any crate may turn on, must change nothing.
        part.sort_all_objects();
        tree::rewrite_references(part, |target| {
            let key = key_of(target);
            if keys.binary_search(&key).is_err() {
                outside = Some(target.to_owned());
            }
            key
        });
    }
    if let Some(target) = outside {
        return Err(format!("its schema refers to `{target}`: write that schema in place instead"));
    }
    match schema.defs.keys().find(|key| is_itself(key, &schema.defs)) {
        Some(key) => Err(format!(
            "`{key}` contains itself with no list or object in between, so reading it would never end: \
             put the inner `{key}` in a named field"
        )),
        None => Ok(schema),
    }
}

/// Whether a definition leads to itself while it still describes the same JSON value.
fn is_itself(key: &str, defs: &Defs) -> bool {
    let (mut seen, mut pending) = (BTreeSet::new(), vec![&*defs[key]]);
    while let Some(schema) = pending.pop() {
        pending.extend(tree::COMBINATORS.iter().flat_map(|keyword| tree::list(schema, keyword)));
        pending.extend(tree::reference(schema).filter(|it| seen.insert(*it)).map(|it| &*defs[it]));
    }
    seen.contains(key)
}

/// schemars calls a second `Status` `Status2`, by the order in which it meets them, and keeps to
/// itself which type got which name. Its `Debug` form shows that table, so it is read from there.
/// A type of our own is put in the table first, to make sure that the form is still the same.
fn origins(
    generator: &mut SchemaGenerator,
    defs: &Defs,
) -> Result<BTreeMap<String, Origin>, String> {
    #[derive(JsonSchema)]
    struct Witness;

    generator.subschema_for::<Witness>();
    let shown = format!("{generator:?}");
    let ids: BTreeMap<&str, &str> = shown
        .split("SchemaUid(\"")
        .filter_map(|entry| {
            let (id, rest) = entry.split_once("\", ")?;
            Some((rest.split_once("): \"")?.1.split_once('"')?.0, id))
        })
        .collect();
    if !ids.values().any(|id| *id == Witness::schema_id()) {
        return Err("this version of schemars does not show which type has which name: \
                    update callspec, or pin schemars to 1.2"
            .to_owned());
    }
    let origin = |key: &String| {
        let id = ids.get(key.as_str()).copied().unwrap_or(key);
        let path = id.split('<').next().unwrap_or(id);
        let numbered = |name: &&String| {
            key.strip_prefix(name.as_str()).is_some_and(|rest| rest.parse::<u32>().is_ok())
                && path.ends_with(name.as_str())
        };
        let name = defs.keys().rfind(numbered).filter(|_| !path.ends_with(key.as_str()));
        Origin { name: name.unwrap_or(key).clone(), id: id.to_owned() }
    };
    Ok(defs.keys().map(|key| (key.clone(), origin(key))).collect())
}

fn take_definitions(generator: &mut SchemaGenerator) -> Defs {
    generator.take_definitions(false).into_iter().map(|(key, def)| (key, Arc::new(def))).collect()
}
