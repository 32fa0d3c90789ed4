//! The one-pass check: a schema as the [`Plans`] that a cursor confirms values by.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use serde_json::Value;

use super::full::{FullCheck, Patterns, formats, rules};
use crate::json::read::plan::{
    ANY, Arrays, Bits, Field, Id, Numbers, Objects, Plan, Plans, Strings, Test,
};
use crate::model::{Array, Bound, Kind, Numeric, Object, Schema, Size, Text, Types};

pub(super) fn plans(FullCheck { types, root, patterns, .. }: &FullCheck) -> Plans {
    let mut planner = Planner { types, patterns, all: vec![Plan::any()], planned: HashMap::new() };
    let root = planner.plan(root);
    Plans::new(planner.all, root)
}

struct Planner<'a> {
    types: &'a Types,
    patterns: &'a Patterns,
    all: Vec<Plan>,
    /// By the address of their schema, which is how recursion ends.
    planned: HashMap<*const Schema, Id>,
}

impl<'a> Planner<'a> {
    fn plan(&mut self, schema: &'a Schema) -> Id {
        if schema.kind == Kind::Any && is_exact(schema) {
            return ANY;
        }
        let id = self.all.len();
        let known = *self.planned.entry(self.types.resolve(schema)).or_insert(id);
        if known == id {
            self.all.push(Plan::default());
            if self.is_exact_throughout(schema) {
                self.all[id] = self.union(&self.types.alternatives(schema));
            }
        }
        known
    }

    /// A name or a union can be as inexact as an alternative behind it.
    fn is_exact_throughout(&self, schema: &Schema) -> bool {
        let schema = self.types.resolve(schema);
        let Kind::Union(options) = &schema.kind else { return is_exact(schema) };
        is_exact(schema) && options.iter().all(|option| self.is_exact_throughout(option))
    }

    /// A value is confirmed only where a single alternative could hold it, which suits `oneOf` too.
    fn union(&mut self, alternatives: &[&'a Schema]) -> Plan {
        let (mut nulls, mut booleans, mut words) = (0, Vec::new(), Vec::new());
        let (mut numbers, mut texts, mut arrays, mut objects) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for alternative in alternatives {
            match &alternative.kind {
                Kind::Any if alternatives.len() == 1 => return Plan::any(),
                Kind::Null => nulls += 1,
                Kind::Boolean => booleans.push(true),
                Kind::Literal(Value::Bool(_)) => booleans.push(false),
                Kind::Literal(Value::String(word)) => words.push(word.clone()),
                Kind::Literal(_) => numbers.push(None),
                Kind::Number(numeric) => numbers.push(Some(numeric)),
                Kind::String(text) => texts.push(text),
                Kind::Array(array) => arrays.push(array),
                Kind::Object(object) => objects.push(object),
                _ => return Plan::default(),
            }
        }
        words.sort();
        let are_distinct = words.is_sorted_by(|left, right| left < right);
        let objects: Option<Vec<_>> = objects.into_iter().map(|it| self.objects(it)).collect();
        Plan {
            null: nulls == 1,
            boolean: booleans == [true],
            number: if let [Some(only)] = numbers[..] { self::numbers(only) } else { None },
            string: match (&texts[..], words.is_empty()) {
                ([only], true) => Some(strings(only, self.patterns)),
                ([], false) if are_distinct => Some(Strings::among(words)),
                _ => None,
            },
            array: if let [only] = arrays[..] { Some(self.arrays(only)) } else { None },
            objects: objects.filter(|all| all.len() <= Bits::BITS as usize).unwrap_or_default(),
        }
    }

    fn arrays(&mut self, array: &'a Array) -> Arrays {
        Arrays {
            length: length(array.size),
            prefix: array.prefix.iter().map(|item| self.plan(item)).collect(),
            items: self.plan(&array.rest),
            unique: array.unique,
        }
    }

    fn objects(&mut self, object: &'a Object) -> Option<Objects> {
        if object.size != Size::default() || object.fields.len() > Bits::BITS as usize {
            return None;
        }
        let fields: Vec<Field> = (object.fields.iter().enumerate())
            .map(|(index, (name, field))| Field::new(index, name, self.plan(&field.schema)))
            .collect();
        let bits = |names: &mut dyn Iterator<Item = &String>| {
            let bit = |name: &String| Some(fields.iter().find(|field| *field.name == *name)?.bit);
            names.map(bit).try_fold(0, |bits: Bits, bit| Some(bits | bit?))
        };
        let required = object.fields.iter().filter(|(_, field)| field.required);
        let required = bits(&mut required.map(|(name, _)| name))?;
        let needs = object.needs.iter().map(|(name, needed)| {
            Some((bits(&mut std::iter::once(name))?, bits(&mut needed.iter())?))
        });
        let needs = needs.collect::<Option<_>>()?;

        let mut plan = |schema: &'a Option<Schema>| schema.as_ref().map_or(ANY, |it| self.plan(it));
        let is_closed = object.rest.as_ref().is_some_and(Schema::is_never);
        let others = (!is_closed).then(|| (plan(&object.keys), plan(&object.rest)));
        Some(Objects { fields, required, needs, others, opening: None })
    }
}

fn is_exact(schema: &Schema) -> bool {
    schema.unsupported.is_empty() && !schema.loose
}

fn length(size: Size) -> RangeInclusive<usize> {
    let fitted = |count: u64| usize::try_from(count).unwrap_or(usize::MAX);
    fitted(size.min)..=size.max.map_or(usize::MAX, fitted)
}

fn numbers(numeric: &Numeric) -> Option<Numbers> {
    let is_float = rules::is_float(numeric);
    // The last integer and the last float that surely keep a bound. `inwards` is 1 or -1.
    let last = |bound: &Bound, inwards: i128| {
        let float = bound.value.as_f64()?;
        let float = match (
            bound.exclusive,
            is_float && bound.value.as_i128().is_none_or(|it| it == float as i128),
            inwards,
        ) {
            (false, true, _) => float,
            // A step of an `f32`, since that is what the value may be rounded to.
            (.., 1) => f64::from((float as f32).next_up()).max(float.next_up()),
            _ => f64::from((float as f32).next_down()).min(float.next_down()),
        };
        let integer = match bound.value.as_i128() {
            Some(integer) if !bound.exclusive => integer,
            Some(integer) if numeric.integer => integer + inwards,
            _ if inwards == 1 => float.ceil() as i128,
            _ => float.floor() as i128,
        };
        Some((integer, float))
    };
    let min = numeric.min.as_ref().map_or(Some((i128::MIN, f64::MIN)), |min| last(min, 1))?;
    let max = numeric.max.as_ref().map_or(Some((i128::MAX, f64::MAX)), |max| last(max, -1))?;
    let floats = if numeric.integer { f64::MAX..=f64::MIN } else { min.1..=max.1 };
    numeric.multiple_of.is_empty().then_some(Numbers { integers: min.0..=max.0, floats, is_float })
}

fn strings(text: &Text, patterns: &Patterns) -> Strings {
    let mut formats = text.formats.iter().filter_map(|name| formats::as_written(name));
    let format = formats.next();
    let mut tests: Vec<Test> = formats.map(|is_valid| Box::new(is_valid) as Test).collect();
    for pattern in &text.patterns {
        let pattern = patterns[pattern].clone();
        tests.push(Box::new(move |text| pattern.matches(text)));
    }
    if let Some(numeric) = text.number.clone() {
        tests.push(Box::new(move |text| rules::broken_by_digits(&numeric, text).is_none()));
    }
    if text.trimmed {
        tests.push(Box::new(|text| text.trim().len() == text.len()));
    }
    let rest: Option<Test> = match tests.len() {
        0 | 1 => tests.pop(),
        _ => Some(Box::new(move |text| tests.iter().all(|test| test(text)))),
    };
    Strings { length: length(text.size), choices: Vec::new(), format, rest }
}
