//! The values of single keywords, combined over the parts of a conjunction.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::ptr;

use anyhow::{Context as _, Result, bail};
use serde::Deserialize as _;
use serde_json::{Number, Value};

use super::conjunction::{Keywords, local_reference};
use super::{Bound, Numeric, Size, Text, order};

/// The kinds of JSON value. An `integer` is a `number` with one more rule.
const TYPES: [&str; 6] = ["object", "array", "string", "number", "boolean", "null"];

#[rustfmt::skip]
const RULES: [&str; 27] = [
    "type", "const", "enum", "format",
    "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf",
    "minLength", "maxLength", "pattern",
    "items", "prefixItems", "minItems", "maxItems", "uniqueItems",
    "properties", "required", "additionalProperties", "unevaluatedProperties", "patternProperties",
    "propertyNames", "minProperties", "maxProperties", "dependentRequired", "nullable",
];

/// The rules of JSON Schema that the model has no place for. A keyword in neither list is, as the
/// specification has it, a mere annotation.
#[rustfmt::skip]
const UNSUPPORTED: [&str; 13] = [
    "not", "if", "then", "else", "contains", "minContains", "maxContains", "unevaluatedItems",
    "dependentSchemas", "dependencies", "$ref", "$dynamicRef", "$recursiveRef",
];

/// Those of them that mean nothing without each other.
const TOGETHER: [[&str; 3]; 2] =
    [["if", "then", "else"], ["contains", "minContains", "maxContains"]];

/// Whether a schema restricts values by itself, apart from the schemas that it includes.
pub fn restricts(part: &Keywords) -> bool {
    part.keys().any(|keyword| RULES.contains(&keyword.as_str()) || is_unsupported(part, keyword))
}

fn is_unsupported(part: &Keywords, keyword: &str) -> bool {
    let is_compound = |value: &Value| value.is_array() || value.is_object();
    match keyword {
        "$ref" => local_reference(part).is_none(),
        "const" => is_compound(&part[keyword]),
        "enum" => (part[keyword].as_array()).is_some_and(|all| all.iter().any(is_compound)),
        _ => UNSUPPORTED.contains(&keyword),
    }
}

/// Schemas that all apply to one value, with no unions or references left among them.
#[derive(Clone, Copy, Debug)]
pub struct Parts<'p, 'a>(pub &'p [&'a Keywords]);

impl<'a> Parts<'_, 'a> {
    /// The keyword's value in each part that has it.
    pub fn all(self, keyword: &str) -> Vec<&'a Value> {
        self.0.iter().filter_map(|part| part.get(keyword)).collect()
    }

    /// The same, where the value has to be of one kind.
    pub fn typed<T>(
        self,
        keyword: &str,
        expected: &str,
        read: impl Fn(&'a Value) -> Option<T>,
    ) -> Result<Vec<T>> {
        let values = self.0.iter().filter_map(|part| part.get(keyword));
        let values: Option<_> = values.map(read).collect();
        values.with_context(|| format!("`{keyword}` must be {expected}"))
    }

    pub fn unsupported(self) -> BTreeSet<(String, String)> {
        let mut found = BTreeSet::new();
        for part in self.0 {
            for keyword in part.keys().filter(|keyword| is_unsupported(part, keyword)) {
                let own = [keyword.as_str()];
                let group =
                    TOGETHER.iter().find(|it| it.contains(&own[0])).map_or(&own[..], |it| it);
                let schema: Value =
                    group.iter().filter_map(|it| Some((*it, part.get(*it)?.clone()))).collect();
                found.insert((keyword.clone(), schema.to_string()));
            }
        }
        found
    }

    /// Whether any keyword is one that the model can express.
    pub fn has_rules(self) -> bool {
        self.0.iter().any(|part| {
            let mut keywords = part.keys().map(String::as_str);
            keywords.any(|keyword| RULES.contains(&keyword) && !is_unsupported(part, keyword))
        })
    }

    /// The types that every part admits, `integer` among them.
    pub fn types(self) -> Result<Vec<&'static str>> {
        let mut types = TYPES.to_vec();
        for listed in self.all("type") {
            let names = listed.as_array().map_or(std::slice::from_ref(listed), |all| all);
            let is_type = |name: &Value| name == "integer" || TYPES.iter().any(|ty| name == ty);
            if let Some(name) = names.iter().find(|name| !is_type(name)) {
                bail!("{name} is not a `type` of JSON Schema");
            }
            let lists = |ty: &str| names.iter().any(|name| name == ty);
            let narrowed = types.into_iter().filter_map(|ty| match ty {
                _ if lists(ty) => Some(ty),
                "number" if lists("integer") => Some("integer"),
                "integer" if lists("number") => Some("integer"),
                _ => None,
            });
            types = narrowed.collect();
        }
        Ok(types)
    }

    /// The only values admitted, if `const` or `enum` lists them.
    pub fn literals(self) -> Result<Option<Vec<&'a Value>>> {
        let mut lists = self.typed("enum", "a list", |all| Some(all.as_array()?.as_slice()))?;
        lists.extend(self.all("const").into_iter().map(std::slice::from_ref));
        lists.retain(|list| !list.iter().any(|value| value.is_array() || value.is_object()));
        let Some((first, others)) = lists.split_first() else {
            return Ok(None);
        };
        let mut values: Vec<_> = first.iter().collect();
        for other in others {
            let other: HashSet<_> = other.iter().collect();
            values.retain(|value| other.contains(value));
        }
        Ok(Some(values))
    }

    pub fn size(self, min: &str, max: &str) -> Result<Size> {
        let count = |value: &Value| {
            let whole = value.as_f64().filter(|n| *n >= 0.0 && n.fract() == 0.0);
            value.as_u64().or(whole.map(|n| n as u64))
        };
        let counts = |keyword| self.typed(keyword, "a count", count);
        Ok(Size {
            min: counts(min)?.into_iter().max().unwrap_or(0),
            max: counts(max)?.into_iter().min(),
        })
    }

    pub fn text(self) -> Result<Text> {
        // JSON Schema ignores a bound on a string. Here it holds, as for a `Decimal` sent as "-5".
        let number = Numeric { format: None, ..self.numeric(false)? };
        let is_bounded =
            number.min.is_some() || number.max.is_some() || !number.multiple_of.is_empty();
        Ok(Text {
            size: self.size("minLength", "maxLength")?,
            patterns: self.strings("pattern")?,
            formats: self.strings("format")?,
            number: (is_bounded && !self.all("type").is_empty()).then_some(number),
            integer: self.strings("x-integer")?.pop_first(),
            trimmed: self.all("x-trim").contains(&&Value::Bool(true)),
        })
    }

    pub fn needs(self) -> Result<BTreeMap<String, BTreeSet<String>>> {
        let read = |json| BTreeMap::<String, BTreeSet<String>>::deserialize(json).ok();
        let mut needs = BTreeMap::<_, BTreeSet<_>>::new();
        let lists = self.typed("dependentRequired", "an object of lists of names", read)?;
        for (key, others) in lists.into_iter().flatten() {
            needs.entry(key).or_default().extend(others);
        }
        Ok(needs)
    }

    /// Whether `unevaluatedProperties` depends on other parts, and on other variants that also fit.
    pub fn evaluate_together(self) -> bool {
        self.0.len() > 1 && !self.all("unevaluatedProperties").is_empty()
    }

    /// Whether the model's reading of these keywords together may admit more than they do.
    pub fn are_loose(self) -> bool {
        let has = |keyword: &str| !self.all(keyword).is_empty();
        let is_rule = |keyword: &&str| !["type", "const", "enum"].contains(keyword);
        let hides_rules =
            (has("const") || has("enum")) && RULES.into_iter().filter(is_rule).any(has);

        // Each part holds its own other keys to `additionalProperties`, and the model has one rule.
        let declares = |part: &&&Keywords| part.contains_key("properties");
        let has_own_rest = self.0.iter().any(|part| {
            part.contains_key("additionalProperties")
                && self.0.iter().filter(declares).any(|other| !ptr::eq(*other, *part))
        });
        // A name that is only required becomes a field, and escapes the rule for other keys.
        let is_declared = |name: &Value| {
            self.all("properties")
                .iter()
                .any(|all| name.as_str().is_some_and(|it| all.get(it).is_some()))
        };
        let mut required = self.all("required").into_iter().filter_map(Value::as_array).flatten();
        let has_bare_name = !required.all(is_declared)
            && (has("additionalProperties") || has("unevaluatedProperties"));
        let is_plain_map = match self.all("patternProperties").as_slice() {
            [] => true,
            [Value::Object(patterns)] => {
                patterns.len() == 1
                    && self.all("additionalProperties") == [&Value::Bool(false)]
                    && !["properties", "required", "propertyNames"].into_iter().any(has)
            }
            _ => false,
        };
        // The model holds only other keys to `propertyNames`, and not the fields.
        let names_fields = has("propertyNames") && (has("properties") || has("required"));
        hides_rules
            || names_fields
            || has_own_rest
            || has_bare_name
            || !is_plain_map
            || has("nullable")
            || self.evaluate_together()
    }

    pub fn numeric(self, integer: bool) -> Result<Numeric> {
        let step = |value: &Value| value.as_number().filter(|n| n.as_f64() > Some(0.0)).cloned();
        Ok(Numeric {
            integer,
            format: self.strings("format")?.pop_first(),
            min: self.bound("minimum", "exclusiveMinimum", Ordering::Greater)?,
            max: self.bound("maximum", "exclusiveMaximum", Ordering::Less)?,
            multiple_of: self.typed("multipleOf", "a positive number", step)?,
        })
    }

    fn strings(self, keyword: &str) -> Result<BTreeSet<String>> {
        let all = self.typed(keyword, "a string", Value::as_str)?;
        Ok(all.into_iter().map(str::to_owned).collect())
    }

    fn bound(self, inclusive: &str, exclusive: &str, tighter: Ordering) -> Result<Option<Bound>> {
        let mut tightest: Option<Bound> = None;
        // Exclusive bounds come first, so that they win a tie.
        for (keyword, exclusive) in [(exclusive, true), (inclusive, false)] {
            for value in self.typed(keyword, "a number", Value::as_number)? {
                if (tightest.as_ref()).is_none_or(|bound| order(value, &bound.value) == tighter) {
                    let value = Number::clone(value);
                    tightest = Some(Bound { value, exclusive });
                }
            }
        }
        Ok(tightest)
    }
}
