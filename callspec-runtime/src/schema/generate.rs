//! Running schemars. Each type has a generator to itself, so that its schema owes nothing to the
//! order of routes.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use percent_encoding::percent_decode_str;
use schemars::SchemaGenerator;
use schemars::generate::SchemaSettings;
use serde_json::Value;

use super::{Defs, Direction, Origin, TypeSchema, tree};
use crate::schema::SchemaFn;
use crate::types::RANGE_PROBE;

fn settings(direction: Direction, inline: bool) -> SchemaSettings {
    let settings =
        SchemaSettings::draft2020_12().with(|settings| settings.inline_subschemas = inline);
    match direction {
        Direction::Input => settings.for_deserialize(),
        Direction::Output => settings.for_serialize(),
    }
}

/// The input schema with named types written in place, as far as recursion allows.
pub(super) fn inlined(source: SchemaFn) -> Value {
    source(&mut settings(Direction::Input, true).into_generator()).to_value()
}

/// The same, but with each `range` that was put on an `IntString`, and with the definitions.
pub(super) fn with_string_ranges(source: SchemaFn) -> Vec<Value> {
    let mut generator = settings(Direction::Input, true)
        .with(|settings| settings.definitions_path = RANGE_PROBE.into())
        .into_generator();
    let root = source(&mut generator).to_value();
    [root].into_iter().chain(generator.take_definitions(false).into_values()).collect()
}

pub(super) fn with_references(
    source: SchemaFn,
    direction: Direction,
) -> Result<TypeSchema, String> {
    let mut generator = settings(direction, false).into_generator();
    let root = source(&mut generator).to_value();
    let defs: Defs = generator.take_definitions(false).into_iter().collect();
    let origins = origins(&generator, &defs);
    let mut schema = TypeSchema { direction, root, defs, origins, forms: OnceLock::new() };

    let keys: Vec<String> = schema.defs.keys().cloned().collect();
    let mut outside = None;
    for part in schema.parts_mut() {
        // serde_json's `preserve_order` feature, which any crate may turn on, must change nothing.
        part.sort_all_objects();
        tree::rewrite_references(part, |target| {
            let key = percent_decode_str(target.trim_start_matches("#/$defs/")).decode_utf8_lossy();
            let key = key.replace("~1", "/").replace("~0", "~");
            if keys.binary_search(&key).is_err() {
                outside = Some(target.to_owned());
            }
            key
        });
    }
    if let Some(target) = outside {
        return Err(format!("its schema refers to `{target}`: write that schema in place instead"));
    }
    match schema.defs.keys().find(|key| is_itself(key, key, &schema.defs, 0)) {
        Some(key) => Err(format!(
            "`{key}` contains itself with no list or object in between, so reading it would never end: \
             put the inner `{key}` in a named field"
        )),
        None => Ok(schema),
    }
}

/// Whether `from` leads to `target` while it still describes the same JSON value.
fn is_itself(target: &str, from: &str, defs: &Defs, depth: usize) -> bool {
    fn same_value<'a>(schema: &'a Value, found: &mut Vec<&'a str>) {
        found.extend(tree::reference(schema));
        for member in tree::COMBINATORS.iter().flat_map(|keyword| tree::list(schema, keyword)) {
            same_value(member, found);
        }
    }
    let mut next = Vec::new();
    same_value(&defs[from], &mut next);
    depth < defs.len()
        && next.iter().any(|key| *key == target || is_itself(target, key, defs, depth + 1))
}

/// schemars calls a second `Status` `Status2`, by the order in which it meets them, and keeps to
/// itself which type got which name. Its `Debug` form shows that table, so it is read from there.
/// A test pins the form. Should it change, types keep schemars' names, and are no less distinct.
fn origins(generator: &SchemaGenerator, defs: &Defs) -> BTreeMap<String, Origin> {
    let shown = format!("{generator:?}");
    let ids: BTreeMap<&str, &str> = shown
        .split("SchemaUid(\"")
        .filter_map(|entry| {
            let (id, rest) = entry.split_once("\", ")?;
            Some((rest.split_once("): \"")?.1.split_once('"')?.0, id))
        })
        .collect();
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
    defs.keys().map(|key| (key.clone(), origin(key))).collect()
}
