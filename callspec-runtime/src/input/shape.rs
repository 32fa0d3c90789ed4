//! A schema taken apart, so that a body can be walked beside it.
//!
//! Shapes know the structure. Whether a value keeps a rule is still decided by `jsonschema`, through
//! one small validator for each rule.

use std::collections::BTreeMap;
use std::ops::Index;

use jsonschema::JsonType;
use jsonschema::json::{JsonTextNode, Node};
use serde_json::{Value, json};

use super::messages;
use super::validator::{Part, Scratch};
use crate::schema::tree::{self, Object};

/// A shape's place among [`Shapes`].
pub(super) type Id = usize;

pub(super) struct Shapes {
    all: Vec<Shape>,
    pub(super) root: Id,
}

#[derive(Default)]
pub(super) struct Shape {
    /// The schema `false`.
    pub(super) never: bool,
    /// Empty if any type will do.
    pub(super) types: Vec<JsonType>,
    pub(super) wrong_type: String,
    /// The values of `const` or `enum`.
    pub(super) choices: Vec<Value>,
    pub(super) has_default: bool,
    pub(super) rules: Vec<(Part, String)>,
    pub(super) fields: BTreeMap<String, Id>,
    pub(super) required: Vec<String>,
    patterns: Vec<(Part, Id)>,
    extra: Option<Id>,
    prefix: Vec<Id>,
    items: Option<Id>,
    /// Through `$ref` and `allOf`.
    pub(super) also: Vec<Id>,
    pub(super) unions: Vec<Union>,
}

pub(super) struct Union {
    pub(super) branches: Vec<Id>,
    pub(super) whole: Part,
    /// The fields that all its objects share, as do those around a flattened enum.
    pub(super) shared: Id,
    /// An `anyOf` beyond a mere `Option`: serde tries its branches in turn.
    pub(super) untagged: bool,
}

impl Shape {
    /// The shape of the value under `key`, or `None` if anything will do.
    pub(super) fn member(&self, key: &str) -> Option<Id> {
        let by_pattern = || {
            let matches = |pattern: &Part| pattern.accepts_text(key, &mut Scratch::default());
            self.patterns.iter().find(|(pattern, _)| matches(pattern)).map(|(_, id)| *id)
        };
        self.fields.get(key).copied().or_else(by_pattern).or(self.extra)
    }

    pub(super) fn requires(&self, key: &str) -> bool {
        self.required.iter().any(|required| required == key)
    }

    pub(super) fn element(&self, index: usize) -> Option<Id> {
        self.prefix.get(index).copied().or(self.items)
    }

    pub(super) fn allows(&self, found: JsonType) -> bool {
        let fits = |allowed: &JsonType| {
            *allowed == found || (*allowed, found) == (JsonType::Integer, JsonType::Number)
        };
        !self.never && (self.types.is_empty() || self.types.iter().any(fits))
    }

    /// Every shape directly below this one.
    pub(super) fn below(&self) -> impl Iterator<Item = Id> {
        let branches = self.unions.iter().flat_map(|union| &union.branches);
        (self.fields.values().chain(self.patterns.iter().map(|(_, id)| id)).chain(&self.extra))
            .chain(self.prefix.iter().chain(&self.items).chain(&self.also).chain(branches))
            .copied()
    }
}

impl Shapes {
    pub(super) fn new(schema: &Value) -> Self {
        let mut builder = Builder { root: schema, all: Vec::new(), defs: BTreeMap::new() };
        let root = builder.add(schema);
        Self { all: builder.all, root }
    }

    /// The shape behind a bare `$ref`.
    pub(super) fn resolve(&self, id: Id) -> &Shape {
        match (&self[id].also[..], self[id].types.is_empty()) {
            ([target], true) => self.resolve(*target),
            _ => &self[id],
        }
    }

    /// The branches of a union, with those of the unions in it.
    pub(super) fn leaves(&self, union: &Union, visit: &mut impl FnMut(Id)) {
        for &branch in &union.branches {
            match &self.resolve(branch).unions[..] {
                [inner] => self.leaves(inner, visit),
                _ => visit(branch),
            }
        }
    }

    /// Whether the shape could hold a value of this JSON type.
    pub(super) fn admits(&self, id: Id, found: JsonType) -> bool {
        let shape = &self[id];
        shape.allows(found)
            && shape.also.iter().all(|also| self.admits(*also, found))
            && shape
                .unions
                .iter()
                .all(|union| union.branches.iter().any(|branch| self.admits(*branch, found)))
    }

    /// Whether a field with one fixed value, such as an enum's tag, has that value.
    pub(super) fn is_choice(&self, id: Id, node: JsonTextNode<'_>) -> bool {
        self.resolve(id).choices.iter().any(|choice| node.equals_value(choice))
    }
}

impl Index<Id> for Shapes {
    type Output = Shape;

    fn index(&self, id: Id) -> &Shape {
        &self.all[id]
    }
}

struct Builder<'a> {
    root: &'a Value,
    all: Vec<Shape>,
    defs: BTreeMap<String, Id>,
}

impl Builder<'_> {
    fn add(&mut self, schema: &Value) -> Id {
        let shape = self.shape(schema);
        self.all.push(shape);
        self.all.len() - 1
    }

    fn definition(&mut self, target: &str) -> Id {
        if let Some(id) = self.defs.get(target) {
            return *id;
        }
        // Its place is taken first, because it contains itself.
        let id = self.add(&Value::Bool(true));
        self.defs.insert(target.to_owned(), id);
        self.all[id] =
            self.shape(self.root.pointer(target.trim_start_matches('#')).unwrap_or(&Value::Null));
        id
    }

    fn shape(&mut self, schema: &Value) -> Shape {
        let Value::Object(keywords) = schema else {
            return Shape { never: *schema == false, ..Shape::default() };
        };
        let entries =
            |keyword: &str| keywords.get(keyword).and_then(Value::as_object).into_iter().flatten();
        let names = || {
            tree::list(schema, "type").iter().chain(keywords.get("type")).filter_map(Value::as_str)
        };
        let mut also: Vec<Id> =
            tree::list(schema, "allOf").iter().map(|part| self.add(part)).collect();
        also.extend(tree::reference(schema).map(|target| self.definition(target)));
        Shape {
            never: false,
            types: names().filter_map(|name| name.parse().ok()).collect(),
            wrong_type: messages::wrong_type(names()),
            choices: tree::list(schema, "enum")
                .iter()
                .chain(keywords.get("const"))
                .cloned()
                .collect(),
            has_default: keywords.contains_key("default"),
            rules: (keywords.iter())
                .filter_map(|(keyword, limit)| {
                    messages::rule(keyword, limit).map(|text| (self.part(keyword, limit), text))
                })
                .collect(),
            fields: entries("properties")
                .map(|(name, field)| (name.clone(), self.add(field)))
                .collect(),
            required: tree::list(schema, "required")
                .iter()
                .filter_map(Value::as_str)
                .map(str::to_owned)
                .collect(),
            patterns: entries("patternProperties")
                .map(|(pattern, value)| {
                    (self.part("pattern", &pattern.as_str().into()), self.add(value))
                })
                .collect(),
            extra: keywords.get("additionalProperties").map(|extra| self.add(extra)),
            prefix: tree::list(schema, "prefixItems").iter().map(|item| self.add(item)).collect(),
            items: keywords.get("items").map(|items| self.add(items)),
            also,
            unions: ["oneOf", "anyOf"]
                .iter()
                .filter_map(|keyword| self.union(schema, keyword))
                .collect(),
        }
    }

    fn union(&mut self, schema: &Value, keyword: &str) -> Option<Union> {
        let branches = schema.get(keyword)?.as_array()?;
        Some(Union {
            branches: branches.iter().map(|branch| self.add(branch)).collect(),
            whole: self.part(keyword, &schema[keyword]),
            shared: self.add(&shared_fields(branches)),
            untagged: keyword == "anyOf" && tree::without_null(schema).is_none(),
        })
    }

    fn part(&self, keyword: &str, value: &Value) -> Part {
        let mut schema = json!({ keyword: value });
        if !tree::references(&schema).is_empty() {
            schema["$defs"] = self.root["$defs"].clone();
        }
        Part::new(schema)
    }
}

fn shared_fields(branches: &[Value]) -> Value {
    let objects: Vec<&Value> =
        branches.iter().filter(|branch| tree::has_type(branch, "object")).collect();
    let [first, _, ..] = objects[..] else { return Value::Bool(true) };
    let fields: Object = (first["properties"].as_object().into_iter().flatten())
        .filter(|(name, field)| objects.iter().all(|object| object["properties"][name] == **field))
        .map(|(name, field)| (name.clone(), field.clone()))
        .collect();
    let required: Vec<&Value> = (tree::list(first, "required").iter())
        .filter(|name| objects.iter().all(|object| tree::list(object, "required").contains(name)))
        .collect();
    json!({ "properties": fields, "required": required })
}
