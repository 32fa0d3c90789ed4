//! From JSON to the model.

use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};
use std::mem;

use anyhow::{Context as _, Result, ensure};
use serde_json::Value;

use super::conjunction::{Conjunction, Identity, Roots, notes};
use super::keywords::Parts;
use super::{Array, Direction, Field, Kind, Notes, Object, Schema, Text, TypeId, Types};

/// Far beyond what JSON's own limit on nesting lets a document reach without combinators.
pub const MAX_DEPTH: usize = 160;

/// Unions that stand side by side multiply. Reading may take this many steps for each JSON value.
const STEPS_PER_VALUE: usize = 200;

/// Reads the schemas of one document. A type that many of them refer to is read once.
#[derive(Debug)]
pub struct Reader<'a> {
    types: Types,
    roots: Roots<'a>,
    place: String,
    /// The types that references have led to. Each is read once, so a cycle ends.
    targets: HashMap<Identity, TypeId>,
    unread: VecDeque<(TypeId, Conjunction<'a>)>,
    grounded: HashMap<TypeId, bool>,
    depth: usize,
    steps_left: usize,
}

impl Default for Reader<'_> {
    /// For schemas that are each self-contained.
    fn default() -> Self {
        static NONE: BTreeMap<String, Value> = BTreeMap::new();
        Self::new(&NONE)
    }
}

impl<'a> Reader<'a> {
    /// `defs` are the types that any schema may refer to as `#/$defs/Name`.
    pub fn new(defs: &'a BTreeMap<String, Value>) -> Self {
        Self {
            types: Types::default(),
            roots: Roots { defs, schema: &Value::Null },
            place: String::new(),
            targets: HashMap::new(),
            unread: VecDeque::new(),
            grounded: HashMap::new(),
            depth: 0,
            steps_left: STEPS_PER_VALUE * defs.values().map(count_values).sum::<usize>(),
        }
    }

    /// Reads one schema, and the types that it names. `place` is for messages.
    pub fn read(&mut self, json: &'a Value, direction: Direction, place: &str) -> Result<Schema> {
        self.place = place.escape_debug().to_string();
        self.roots.schema = json;
        self.steps_left += STEPS_PER_VALUE * count_values(json);
        let schema = self.with_its_types(json).with_context(|| format!("at `{}`", self.place))?;
        self.types.mark(&schema, direction);
        Ok(schema)
    }

    /// The types of all that has been read.
    pub fn finish(mut self) -> Types {
        self.types.survey();
        self.types
    }

    fn with_its_types(&mut self, json: &'a Value) -> Result<Schema> {
        let known = self.types.ids().len();
        let schema = self.element(Conjunction::default(), &[json])?;
        while let Some((id, conjunction)) = self.unread.pop_front() {
            let body = self.choose(conjunction)?;
            self.types[id].schema.kind = body.kind;
            self.types[id].schema.unsupported = body.unsupported;
            self.types[id].schema.loose = body.loose;
        }
        for id in (known..self.types.ids().len()).map(TypeId) {
            self.types.check_grounded(id, 0, &mut self.grounded)?;
        }
        Ok(schema)
    }

    fn spend(&mut self, steps: usize) -> Result<()> {
        let left = self.steps_left.checked_sub(steps);
        self.steps_left = left.context("the schema combines too many alternatives")?;
        Ok(())
    }

    /// Reads a schema anywhere but at a field, where its notes could be the field's own.
    fn element(&mut self, context: Conjunction<'a>, schemas: &[&'a Value]) -> Result<Schema> {
        let schema = self.schema(context, schemas)?;
        if let Kind::Named(id) = schema.kind
            && !self.types[id].referenced
            && self.types[id].schema.notes == Notes::default()
        {
            self.types[id].schema.notes = schema.notes.clone();
        }
        Ok(schema)
    }

    /// Reads the schema of the values that `context` and all of `schemas` admit.
    fn schema(&mut self, mut context: Conjunction<'a>, schemas: &[&'a Value]) -> Result<Schema> {
        ensure!(self.depth < MAX_DEPTH, "the schema is nested too deeply");
        // With fields from elsewhere added to it, a type is no longer the one that its title names.
        let extended = !Parts(&context.parts).all("properties").is_empty();
        let labels = context.gather(schemas, self.roots)?;
        self.spend(1 + labels.visited + context.parts.len() + context.choices.len())?;

        let mut schema = if let Some(target) = labels.target {
            let id = *self.targets.entry(context.identity(&target)).or_insert_with(|| {
                let id = self.types.reserve(labels.title.unwrap_or(&target.name));
                self.types[id].schema.notes = notes(target.json);
                self.unread.push_back((id, context));
                id
            });
            Kind::Named(id).into()
        } else {
            self.depth += 1;
            let body = self.choose(context)?;
            self.depth -= 1;
            match labels.title {
                Some(title) if !extended => Kind::Named(self.types.inline(title, body)).into(),
                _ => body,
            }
        };
        schema.notes = labels.notes;
        Ok(schema)
    }

    /// Moves what stands beside a union into each of its alternatives.
    fn choose(&mut self, mut conjunction: Conjunction<'a>) -> Result<Schema> {
        if conjunction.never {
            return Ok(Kind::Never.into());
        }
        let Some(choice) = conjunction.choices.pop() else {
            return self.plain(Parts(&conjunction.parts));
        };
        let options = choice.iter();
        let options = options.map(|option| self.element(conjunction.clone(), &[option]));
        let mut union = Schema::union(options.collect::<Result<Vec<_>>>()?);
        union.notes = Notes::default();
        // A `oneOf` refuses what fits both `true` and another of its branches.
        union.loose |= union.kind == Kind::Any && choice.len() > 1;
        Ok(union)
    }

    fn plain(&mut self, parts: Parts<'_, 'a>) -> Result<Schema> {
        let unsupported = parts.unsupported();
        for (keyword, _) in &unsupported {
            let warning = (self.place.clone(), keyword.clone());
            self.types.unsupported.insert(warning);
        }
        let types = parts.types()?;
        let mut kinds = Vec::new();
        if !parts.has_rules() {
            kinds.push(Kind::Any);
        } else if let Some(values) = parts.literals()? {
            self.spend(values.len())?;
            kinds.extend(values.into_iter().filter_map(|value| literal(value, &types)));
        } else {
            for ty in types {
                kinds.push(match ty {
                    "object" => Kind::Object(self.object(parts, !unsupported.is_empty())?.into()),
                    "array" => Kind::Array(self.array(parts)?.into()),
                    "string" => Kind::String(parts.text()?.into()),
                    "boolean" => Kind::Boolean,
                    "null" => Kind::Null,
                    _ => Kind::Number(parts.numeric(ty == "integer")?.into()),
                });
            }
        }
        // OpenAPI 3.0's keyword is the one that widens a type, so it cannot be passed over.
        if parts.all("nullable").contains(&&Value::Bool(true)) && !kinds.contains(&Kind::Null) {
            kinds.push(Kind::Null);
        }
        let loose = parts.are_loose();
        Ok(Schema::union(kinds.into_iter().map(|kind| Schema {
            kind,
            notes: Notes::default(),
            unsupported: unsupported.clone(),
            loose,
        })))
    }

    fn array(&mut self, parts: Parts<'_, 'a>) -> Result<Array> {
        let size = parts.size("minItems", "maxItems")?;
        let tuples = parts.typed("prefixItems", "a list of schemas", Value::as_array)?;
        let length = tuples.iter().map(|tuple| tuple.len()).max().unwrap_or(0);
        let mut items = Vec::new();
        for index in 0..=length {
            let schemas = parts.0.iter().filter_map(|part| {
                let leading = part.get("prefixItems").and_then(|tuple| tuple.get(index));
                leading.or(part.get("items"))
            });
            items.push(self.element(Conjunction::default(), &Vec::from_iter(schemas))?);
        }
        let ends = length > 0 && size.max.is_some_and(|max| max <= length as u64);
        let rest = items.pop().filter(|_| !ends);
        Ok(Array {
            prefix: items,
            rest: rest.unwrap_or(Kind::Never.into()),
            size,
            unique: parts.typed("uniqueItems", "a boolean", Value::as_bool)?.contains(&true),
        })
    }

    fn object(&mut self, parts: Parts<'_, 'a>, has_unsupported: bool) -> Result<Object> {
        let names = |list: &'a Value| list.as_array()?.iter().map(Value::as_str).collect();
        let required: Vec<Vec<&str>> = parts.typed("required", "a list of names", names)?;
        let required: HashSet<&str> = required.into_iter().flatten().collect();
        let mut declared: BTreeMap<&str, Vec<&Value>> =
            required.iter().map(|name| (*name, Vec::new())).collect();
        for properties in parts.typed("properties", "an object", Value::as_object)? {
            for (name, schema) in properties {
                declared.entry(name).or_default().push(schema);
            }
        }
        let mut fields = BTreeMap::new();
        for (name, schemas) in declared {
            let field = Field {
                schema: self.schema(Conjunction::default(), &schemas)?,
                required: required.contains(name),
            };
            fields.insert(name.to_owned(), field);
        }

        let mut others = parts.all("additionalProperties");
        // A keyword such as `then` may declare fields of its own, which must not be lost.
        if others.is_empty() && (has_unsupported || parts.evaluate_together()) {
            others.push(&Value::Bool(true));
        } else if others.is_empty() {
            others = parts.all("unevaluatedProperties");
        }
        let mut object = Object {
            fields,
            rest: self.optional(&others)?,
            keys: self.optional(&parts.all("propertyNames"))?,
            needs: parts.needs()?,
            size: parts.size("minProperties", "maxProperties")?,
        };
        self.add_patterns(&mut object, parts)?;
        // On a map, this is about its keys.
        if let Some(Schema { kind: Kind::String(keys), .. }) = &mut object.keys {
            keys.integer = parts.text()?.integer.or(keys.integer.take());
        }
        Ok(object)
    }

    /// Turns `patternProperties` into one rule for the keys and one for the values.
    fn add_patterns(&mut self, object: &mut Object, parts: Parts<'_, 'a>) -> Result<()> {
        let patterns = parts.typed("patternProperties", "an object", Value::as_object)?;
        let (mut keys, mut values) = (Vec::new(), Vec::new());
        for (pattern, schema) in patterns.into_iter().flatten() {
            let text = Text { patterns: [pattern.clone()].into(), ..Text::default() };
            keys.push(Kind::String(text.into()).into());
            values.push(self.element(Conjunction::default(), &[schema])?);
        }
        if !keys.is_empty() {
            let rest = object.rest.get_or_insert_default();
            if rest.is_never() {
                object.keys = Some(Schema::union(keys));
            }
            values.push(mem::take(rest));
            values.dedup();
            *rest = Schema::union(values);
        }
        Ok(())
    }

    fn optional(&mut self, schemas: &[&'a Value]) -> Result<Option<Schema>> {
        (!schemas.is_empty()).then(|| self.element(Conjunction::default(), schemas)).transpose()
    }
}

fn literal(value: &Value, types: &[&str]) -> Option<Kind> {
    let is_whole = value.as_f64().is_some_and(|number| number.fract() == 0.0);
    let admitted = match value {
        Value::Null => return types.contains(&"null").then_some(Kind::Null),
        Value::Bool(_) => types.contains(&"boolean"),
        Value::Number(_) => types.contains(&"number") || is_whole && types.contains(&"integer"),
        _ => types.contains(&"string"),
    };
    admitted.then(|| Kind::Literal(value.clone()))
}

fn count_values(json: &Value) -> usize {
    1 + match json {
        Value::Array(items) => items.iter().map(count_values).sum(),
        Value::Object(entries) => entries.values().map(count_values).sum(),
        _ => 0,
    }
}
