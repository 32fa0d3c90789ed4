//! A plain yes or no for any schema of JSON Schema 2020-12.
//!
//! The model has no place for `not`, `if` or `contains`, and reads `oneOf` as `anyOf`. A body that meets
//! one of those is held to the schema as it was written. The rules on single values are the walk's own.
//!
//! The `jsonschema` crate would double a user's first build, so it is only what this is tested against.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use serde_json::Value;

use super::{Pattern, Patterns, pattern, rules};
use crate::json::{Content, Node};
use crate::model::{Numeric, Parts, Size, Text};

/// The keywords of earlier drafts, and those for schemas that extend each other.
const REFUSED: [&str; 3] = ["dependencies", "$dynamicRef", "$recursiveRef"];

/// Which children of a value some keyword has looked at, for `unevaluatedProperties` and its like.
type Evaluated = BTreeSet<usize>;

#[derive(Deserialize)]
#[serde(try_from = "Value")]
pub(super) struct Validator {
    own: Option<Box<Own>>,
    inner: Box<Inner>,
}

/// The keywords that hold no schemas. A schema of `false` has none.
struct Own {
    types: Vec<&'static str>,
    /// The lists of `enum` and `const`, in canonical form.
    choices: Vec<BTreeSet<String>>,
    number: Numeric,
    text: Text,
    patterns: Patterns,
    items: Size,
    contained: Size,
    members: Size,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Inner {
    #[serde(rename = "$defs")]
    defs: BTreeMap<String, Validator>,
    #[serde(rename = "$ref")]
    reference: Option<String>,
    all_of: Vec<Validator>,
    any_of: Option<Vec<Validator>>,
    one_of: Option<Vec<Validator>>,
    not: Option<Validator>,
    r#if: Option<Validator>,
    then: Option<Validator>,
    r#else: Option<Validator>,

    unique_items: bool,
    prefix_items: Vec<Validator>,
    items: Option<Validator>,
    contains: Option<Validator>,
    unevaluated_items: Option<Validator>,

    required: Vec<String>,
    dependent_required: BTreeMap<String, Vec<String>>,
    dependent_schemas: BTreeMap<String, Validator>,
    property_names: Option<Validator>,
    properties: BTreeMap<String, Validator>,
    #[serde(skip)]
    pattern_properties: Vec<(Pattern, Validator)>,
    additional_properties: Option<Validator>,
    unevaluated_properties: Option<Validator>,
}

impl TryFrom<Value> for Validator {
    type Error = anyhow::Error;

    fn try_from(schema: Value) -> anyhow::Result<Self> {
        let keywords = match &schema {
            Value::Object(keywords) => keywords,
            Value::Bool(true) => return Value::Object(<_>::default()).try_into(),
            Value::Bool(false) => return Ok(Self { own: None, inner: Box::default() }),
            _ => anyhow::bail!("a schema must be an object or a boolean"),
        };
        if let Some(keyword) = REFUSED.iter().find(|it| keywords.contains_key(**it)) {
            anyhow::bail!(
                "`{keyword}` is not checked: write that schema in place, in 2020-12's keywords"
            );
        }
        let parts = Parts(&[keywords]);
        let mut inner = Inner::deserialize(&schema)?;
        for (pattern, values) in schema["patternProperties"].as_object().into_iter().flatten() {
            let pattern = Pattern::new(pattern).map_err(anyhow::Error::msg)?;
            inner.pattern_properties.push((pattern, values.clone().try_into()?));
        }
        let lists = parts.typed("enum", "a list", |all| Some(all.as_array()?.as_slice()))?;
        let lists = lists.into_iter().chain(keywords.get("const").map(std::slice::from_ref));
        let mut contained = parts.size("minContains", "maxContains")?;
        contained.min += u64::from(!keywords.contains_key("minContains"));
        let (types, text) = (parts.types()?, parts.text()?);
        let own = Own {
            choices: lists.map(|list| list.iter().map(canonical).collect()).collect(),
            number: parts.numeric(types.contains(&"integer"))?,
            types,
            patterns: pattern::of(&text).map_err(anyhow::Error::msg)?,
            text,
            items: parts.size("minItems", "maxItems")?,
            contained,
            members: parts.size("minProperties", "maxProperties")?,
        };
        Ok(Self { own: Some(own.into()), inner: inner.into() })
    }
}

fn canonical(value: &Value) -> String {
    let text = value.to_string();
    Node::parse(&text).map_or_else(|_| text.clone(), |node| node.canonical().into_owned())
}

impl Own {
    fn hold(&self, node: &Node<'_>) -> bool {
        let is = |name| self.types.contains(&name);
        let is_chosen = |choices: &BTreeSet<String>| choices.contains(&*node.canonical());
        let keeps_rules = match &node.content {
            Content::Null => is("null"),
            Content::Boolean => is("boolean"),
            Content::Number => {
                (is("number") || is("integer")) && rules::number(&self.number, node.text).is_ok()
            }
            Content::String(text) => {
                is("string") && rules::text(&self.text, &self.patterns, text).is_ok()
            }
            Content::BrokenString | Content::Confirmed => false,
            Content::Array(items) => is("array") && self.items.admits(items.len()),
            Content::Object(members) => is("object") && self.members.admits(members.len()),
        };
        keeps_rules && self.choices.iter().all(is_chosen)
    }
}

impl Validator {
    /// The error says what is wrong with the schema.
    pub(super) fn new(schema: &Value) -> Result<Self, String> {
        Self::deserialize(schema).map_err(|error| format!("its schema is not usable: {error}"))
    }

    /// `root` is the schema that references start from.
    pub(super) fn accepts(&self, node: &Node<'_>, root: &Self) -> bool {
        self.evaluate(node, root).is_some()
    }

    /// `None` if the value is refused.
    fn evaluate(&self, node: &Node<'_>, root: &Self) -> Option<Evaluated> {
        let own = self.own.as_ref().filter(|own| own.hold(node))?;
        let (mut evaluated, for_the_rest) = match &node.content {
            Content::Array(_) => {
                (self.items(own.contained, node, root)?, self.inner.unevaluated_items.as_ref())
            }
            Content::Object(_) => {
                (self.members(node, root)?, self.inner.unevaluated_properties.as_ref())
            }
            _ => (Evaluated::new(), None),
        };
        evaluated.extend(self.in_place(node, root)?.into_iter().flatten());
        if let Some(schema) = for_the_rest {
            for (index, (_, child)) in node.children().enumerate() {
                require(!evaluated.insert(index) || schema.accepts(child, root))?;
            }
        }
        Some(evaluated)
    }

    /// The schemas that apply to the value itself, and not to a child.
    fn in_place(&self, node: &Node<'_>, root: &Self) -> Option<Vec<Evaluated>> {
        let inner = &*self.inner;
        let evaluate = |schema: &Self| schema.evaluate(node, root);
        require(inner.not.as_ref().and_then(evaluate).is_none())?;

        let condition = inner.r#if.as_ref().map(evaluate);
        let branch = match condition {
            Some(Some(_)) => inner.then.as_ref(),
            Some(None) => inner.r#else.as_ref(),
            None => None,
        };
        let target = inner.reference.as_deref().map(|reference| {
            let name = reference.strip_prefix("#/$defs/");
            name.and_then(|name| root.inner.defs.get(name)).unwrap_or(root)
        });
        let dependent = inner.dependent_schemas.iter().filter(|(key, _)| node.get(key).is_some());
        let all = inner.all_of.iter().chain(branch).chain(target).chain(dependent.map(|it| it.1));
        let mut evaluated: Vec<Evaluated> = all.map(evaluate).collect::<Option<_>>()?;
        evaluated.extend(condition.flatten());

        for (options, most) in [(&inner.any_of, usize::MAX), (&inner.one_of, 1)] {
            let Some(options) = options else { continue };
            let fitting: Vec<Evaluated> = options.iter().filter_map(evaluate).collect();
            require((1..=most).contains(&fitting.len()))?;
            evaluated.extend(fitting);
        }
        Some(evaluated)
    }

    fn items(&self, contained: Size, list: &Node<'_>, root: &Self) -> Option<Evaluated> {
        let (inner, mut evaluated, mut matches) = (&*self.inner, Evaluated::new(), 0);
        require(!inner.unique_items || list.has_distinct_items())?;
        for (index, item) in list.items().iter().enumerate() {
            let schema = inner.prefix_items.get(index).or(inner.items.as_ref());
            require(schema.is_none_or(|schema| schema.accepts(item, root)))?;
            let is_match = inner.contains.as_ref().is_some_and(|it| it.accepts(item, root));
            matches += usize::from(is_match);
            evaluated.extend((schema.is_some() || is_match).then_some(index));
        }
        require(inner.contains.is_none() || contained.admits(matches)).map(|()| evaluated)
    }

    fn members(&self, object: &Node<'_>, root: &Self) -> Option<Evaluated> {
        let (inner, mut evaluated) = (&*self.inner, Evaluated::new());
        let has = |key: &String| object.get(key).is_some();
        let needed = inner.dependent_required.iter().filter(|(key, _)| has(key));
        require(needed.flat_map(|(_, others)| others).chain(&inner.required).all(has))?;

        // Scalars come first. A wrong tag then rules a variant out before its content is entered,
        // which for an enum that holds itself would double the work at each level.
        let mut members: Vec<_> = object.members().iter().enumerate().collect();
        members.sort_by_key(|(_, (_, value))| value.brackets().is_some());
        for (index, (key, value)) in members {
            if let Some(names) = &inner.property_names {
                let text = crate::json::quoted(key);
                require(names.accepts(&Node::parse(&text).ok()?, root))?;
            }
            let by_pattern = inner.pattern_properties.iter().filter(|(it, _)| it.matches(key));
            let mut schemas = Vec::from_iter(by_pattern.map(|(_, schema)| schema));
            schemas.extend(inner.properties.get(&**key));
            if schemas.is_empty() {
                schemas.extend(&inner.additional_properties);
            }
            require(schemas.iter().all(|schema| schema.accepts(value, root)))?;
            evaluated.extend((!schemas.is_empty()).then_some(index));
        }
        Some(evaluated)
    }
}

fn require(holds: bool) -> Option<()> {
    holds.then_some(())
}
