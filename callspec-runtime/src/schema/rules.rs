//! Putting back the rules that schemars drops.
//!
//! It applies `length`, `range` and `pattern` only to a schema with a fitting `type`. A field of a
//! named type is a bare `$ref`, so its rules vanish. They stay when named types are inlined, so
//! this pass walks both forms side by side, and writes each missing rule beside its `$ref`.

use std::collections::BTreeSet;

use serde_json::Value;

use super::{Defs, SchemaFn, TypeSchema, generate, tree};

const RULES: [&str; 8] =
    ["minLength", "maxLength", "pattern", "format", "minItems", "maxItems", "minimum", "maximum"];

pub(super) fn restore(schema: &mut TypeSchema, source: SchemaFn) {
    let takes_rules = |def: &Value| {
        ["string", "array", "integer", "number"].iter().any(|name| tree::has_type(def, name))
    };
    if !schema.defs.values().any(|def| takes_rules(def)) {
        return;
    }
    // Only a type that holds one other at most is inlined, so the result does not multiply.
    let stays = |def: &Value| def.get("properties").is_some() || tree::references(def).len() > 1;
    let staying = schema.defs.iter().filter(|(_, def)| stays(def));
    let ids = staying.map(|(key, _)| schema.origins[key].id.clone()).collect();
    let (root, inlined_defs) = generate::inlined_but_for(ids, source);

    let original = schema.defs.clone();
    let mut walk = Walk {
        original,
        inlined_defs: &inlined_defs,
        defs: &mut schema.defs,
        seen: BTreeSet::new(),
    };
    walk.field(&mut schema.root, &root);
}

struct Walk<'a> {
    original: Defs,
    inlined_defs: &'a Defs,
    defs: &'a mut Defs,
    seen: BTreeSet<String>,
}

impl Walk<'_> {
    /// `schema` is a place where a type is used, and `inlined` is the same place in the other form.
    fn field(&mut self, schema: &mut Value, inlined: &Value) {
        let before = schema.clone();
        self.add_missing(schema, &[&before], inlined);
        self.descend(schema, inlined);
    }

    /// Adds to `schema` the rules of `inlined` that nothing in `known` has, and so on for its items.
    fn add_missing<'a>(&'a self, schema: &mut Value, known: &[&'a Value], inlined: &Value) {
        let known: Vec<&Value> = known.iter().flat_map(|schema| self.layers(schema)).collect();
        let inlined = tree::without_null(inlined).unwrap_or(inlined);
        let target = match tree::without_null(schema) {
            Some(_) => &mut schema["anyOf"][0],
            None => schema,
        };
        for rule in RULES {
            if let Some(value) = inlined.get(rule)
                && !known.iter().any(|layer| layer.get(rule) == Some(value))
            {
                tree::as_object(target).insert(rule.to_owned(), value.clone());
            }
        }
        if let Some(inlined) = inlined.get("items") {
            let known: Vec<&Value> = known.iter().filter_map(|layer| layer.get("items")).collect();
            let mut items = target.get("items").cloned().unwrap_or(Value::Bool(true));
            self.add_missing(&mut items, &known, inlined);
            if items != true {
                tree::as_object(target).insert("items".to_owned(), items);
            }
        }
    }

    /// `schema`, and all that it stands for through `$ref` and `Option`.
    fn layers<'a>(&'a self, schema: &'a Value) -> impl Iterator<Item = &'a Value> {
        std::iter::successors(Some(schema), |schema| {
            tree::without_null(schema)
                .or_else(|| Some(&**self.original.get(tree::reference(schema)?)?))
        })
    }

    /// Finds the fields below `schema`.
    fn descend(&mut self, schema: &mut Value, inlined: &Value) {
        if tree::without_null(schema).is_some() {
            return self
                .descend(&mut schema["anyOf"][0], tree::without_null(inlined).unwrap_or(inlined));
        }
        if let Some(key) = tree::reference(schema)
            && self.seen.insert(key.to_owned())
        {
            let mut def = Value::clone(&self.original[key]);
            let (defs, target) =
                (self.inlined_defs, tree::reference(inlined).map(generate::key_of));
            self.descend(&mut def, target.and_then(|key| defs.get(&key)).map_or(inlined, |it| it));
            self.defs.insert(key.to_owned(), def.into());
        }
        for (keyword, value) in schema.as_object_mut().into_iter().flatten() {
            let inlined = &inlined[keyword];
            match (keyword.as_str(), value) {
                ("items", items) => self.descend(items, inlined),
                ("additionalProperties" | "unevaluatedProperties", values) => {
                    self.field(values, inlined)
                }
                ("properties" | "patternProperties", Value::Object(fields)) => {
                    fields.iter_mut().for_each(|(name, field)| self.field(field, &inlined[name]));
                }
                ("prefixItems" | "allOf" | "oneOf" | "anyOf", Value::Array(fields)) => {
                    fields
                        .iter_mut()
                        .enumerate()
                        .for_each(|(index, field)| self.field(field, &inlined[index]));
                }
                _ => {}
            }
        }
    }
}
