//! Making [`Plans`] from a schema.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use serde_json::{Value, json};

use super::plan::{ANY, Arrays, Bits, Field, Id, Numbers, Objects, Plan, Plans, Strings};
use super::validator::{self, Part};
use super::variant;
use crate::schema::tree;

const KNOWN: [&str; 19] = [
    "$defs",
    "type",
    "const",
    "enum",
    "format",
    "minimum",
    "maximum",
    "minLength",
    "maxLength",
    "pattern",
    "items",
    "prefixItems",
    "minItems",
    "maxItems",
    "uniqueItems",
    "properties",
    "required",
    "additionalProperties",
    "patternProperties",
];

impl Plans {
    pub(super) fn new(schema: &Value) -> Self {
        let mut builder = Builder { root: schema, all: Vec::new(), built: HashMap::new() };
        builder.plan(&ANYTHING);
        let root = builder.plan(schema);
        let mut all = builder.all;
        // Only now are the plans of all fields there, even in a type that contains itself.
        for id in 0..all.len() {
            if all[id].objects.len() > 1 {
                let openings = variant::openings(&all[id].objects, &all);
                for (variant, opening) in all[id].objects.iter_mut().zip(openings) {
                    variant.opening = opening;
                }
            }
        }
        Self { all, root }
    }
}

static ANYTHING: Value = Value::Bool(true);

struct Builder<'a> {
    root: &'a Value,
    all: Vec<Plan>,
    /// By the address of their schema, which is how recursion ends.
    built: HashMap<*const Value, Id>,
}

impl<'a> Builder<'a> {
    fn plan(&mut self, schema: &'a Value) -> Id {
        let schema = if schema.is_null() { &ANYTHING } else { schema };
        if let Some(id) = self.built.get(&std::ptr::from_ref(schema)) {
            return *id;
        }
        let id = self.add(Plan::default());
        self.built.insert(schema, id);
        let mut leaves = Vec::new();
        if self.leaves(schema, &mut leaves).is_some() {
            self.all[id] = self.union(&leaves);
        }
        id
    }

    fn add(&mut self, plan: Plan) -> Id {
        self.all.push(plan);
        self.all.len() - 1
    }

    /// The plain schemas of which a value must fit one. `None` at a keyword that is not known.
    fn leaves(&self, schema: &'a Value, found: &mut Vec<&'a Value>) -> Option<()> {
        let is_rule = |keyword: &&str| {
            !tree::ANNOTATIONS.contains(keyword)
                && *keyword != "$defs"
                && !keyword.starts_with("x-")
        };
        let rules: Vec<&str> = schema
            .as_object()
            .into_iter()
            .flatten()
            .map(|(keyword, _)| keyword.as_str())
            .filter(is_rule)
            .collect();
        match rules[..] {
            ["$ref"] => {
                self.leaves(self.root.pointer(tree::reference(schema)?.strip_prefix('#')?)?, found)
            }
            [union @ ("oneOf" | "anyOf")] => {
                tree::list(schema, union).iter().try_for_each(|branch| self.leaves(branch, found))
            }
            _ if *schema == false => Some(()),
            _ => rules.iter().all(|keyword| KNOWN.contains(keyword)).then(|| found.push(schema)),
        }
    }

    /// A value is confirmed only where a single leaf could hold it, which suits `oneOf` as well.
    fn union(&mut self, leaves: &[&'a Value]) -> Plan {
        let holding = |names: &[&str]| -> Vec<&'a Value> {
            let holds = |leaf: &&Value| {
                leaf.get("type").is_none() || names.iter().any(|name| tree::has_type(leaf, name))
            };
            leaves.iter().copied().filter(holds).collect()
        };
        let only = |names: &[&str]| match holding(names)[..] {
            [leaf] if choices(leaf).is_none() => Some(leaf),
            _ => None,
        };
        let objects: Option<Vec<Objects>> =
            holding(&["object"]).into_iter().map(|leaf| self.objects(leaf)).collect();
        Plan {
            null: matches!(holding(&["null"])[..], [leaf] if choices(leaf).is_none_or(|choices| choices.contains(&Value::Null))),
            boolean: only(&["boolean"]).is_some(),
            number: only(&["integer", "number"]).map(numbers),
            string: strings(&holding(&["string"])),
            array: only(&["array"]).map(|leaf| self.arrays(leaf)),
            objects: objects
                .filter(|objects| objects.len() <= Bits::BITS as usize)
                .unwrap_or_default(),
        }
    }

    fn arrays(&mut self, leaf: &'a Value) -> Arrays {
        Arrays {
            length: length(leaf, "minItems", "maxItems"),
            prefix: tree::list(leaf, "prefixItems").iter().map(|item| self.plan(item)).collect(),
            items: self.plan(&leaf["items"]),
            unique: (leaf["uniqueItems"] == true)
                .then(|| Part::new(json!({ "uniqueItems": true })).into()),
        }
    }

    fn objects(&mut self, leaf: &'a Value) -> Option<Objects> {
        let entries = |keyword: &str| leaf[keyword].as_object().into_iter().flatten();
        if choices(leaf).is_some() || entries("properties").count() > Bits::BITS as usize {
            return None;
        }
        let field = |(index, (name, field)): (usize, (&String, &'a Value))| {
            let written: Box<[u8]> = format!("{}:", json!(name)).into_bytes().into();
            let start = written.first_chunk().copied().unwrap_or_default();
            Field {
                name: name.as_str().into(),
                written,
                start,
                bit: 1 << index,
                plan: self.plan(field),
            }
        };
        let fields: Vec<Field> = entries("properties").enumerate().map(field).collect();
        let bit = |name: &Value| Some(fields.iter().find(|field| *name == *field.name)?.bit);
        let required = tree::list(leaf, "required")
            .iter()
            .try_fold(0, |bits: Bits, name| Some(bits | bit(name)?))?;
        let closed = leaf["additionalProperties"] == false;
        let others = match entries("patternProperties").collect::<Vec<_>>()[..] {
            [] => (!closed).then(|| (ANY, self.plan(&leaf["additionalProperties"]))),
            // A map with numbers for keys.
            [(pattern, values)] if closed && fields.is_empty() => {
                let keys =
                    Plan { string: strings(&[&json!({ "pattern": pattern })]), ..Plan::default() };
                Some((self.add(keys), self.plan(values)))
            }
            _ => return None,
        };
        Some(Objects { fields, required, others, opening: None })
    }
}

/// The only values that a leaf allows, if it lists any.
fn choices(leaf: &Value) -> Option<&[Value]> {
    match (leaf.get("const"), leaf.get("enum")) {
        (None, None) => None,
        (Some(only), None) => Some(std::slice::from_ref(only)),
        (None, Some(_)) => Some(tree::list(leaf, "enum")),
        (Some(_), Some(_)) => Some(&[]),
    }
}

fn length(leaf: &Value, min: &str, max: &str) -> RangeInclusive<usize> {
    let bound = |keyword: &str| leaf[keyword].as_f64().map(|bound| bound as usize);
    bound(min).unwrap_or(0)..=bound(max).unwrap_or(usize::MAX)
}

fn numbers(leaf: &Value) -> Numbers {
    // Each bound is rounded inwards.
    let bound = |keyword: &str, round: fn(f64) -> f64, inwards: fn(f64) -> f64| {
        let bound = leaf[keyword].as_number()?;
        let float = bound.as_f64()?;
        let integer = bound.as_i128().unwrap_or(round(float) as i128);
        Some((
            integer,
            if bound.is_f64() || float as i128 == integer { float } else { inwards(float) },
        ))
    };
    let min = bound("minimum", f64::ceil, f64::next_up).unwrap_or((i128::MIN, f64::MIN));
    let max = bound("maximum", f64::floor, f64::next_down).unwrap_or((i128::MAX, f64::MAX));
    let is_integer = leaf.get("type").is_some() && !tree::has_type(leaf, "number");
    Numbers {
        integers: min.0..=max.0,
        floats: if is_integer { f64::MAX..=f64::MIN } else { min.1..=max.1 },
    }
}

/// Several leaves are taken together if each is only a list of choices, as unit variants are.
fn strings(leaves: &[&Value]) -> Option<Strings> {
    let has_rule = |leaf: &&Value| {
        ["minLength", "maxLength", "pattern", "format"].iter().any(|rule| leaf.get(rule).is_some())
    };
    let lists: Vec<&[Value]> = leaves.iter().filter_map(|leaf| choices(leaf)).collect();
    let mut choices: Vec<String> =
        lists.concat().iter().filter_map(Value::as_str).map(str::to_owned).collect();
    choices.sort();
    let is_distinct = choices.is_sorted_by(|left, right| left < right);
    let is_one_list = lists.len() == leaves.len() && is_distinct && !leaves.iter().any(has_rule);
    let leaf = leaves
        .first()
        .filter(|_| (leaves.len() == 1 || is_one_list) && lists.is_empty() == choices.is_empty())?;

    let format = leaf["format"].as_str().and_then(validator::common_format);
    let rest = ["pattern", "format"].into_iter().take(if format.is_some() { 1 } else { 2 });
    let rest: tree::Object =
        rest.filter_map(|keyword| Some((keyword.to_owned(), leaf.get(keyword)?.clone()))).collect();
    let rest = (!rest.is_empty()).then(|| Part::new(rest.into()).into());
    Some(Strings { length: length(leaf, "minLength", "maxLength"), choices, format, rest })
}
