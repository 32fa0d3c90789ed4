//! Seeded JSON values that fit a schema, and damaged copies of them.

use fastrand::Rng;
use serde_json::{Map, Value, json};

const TEXTS: [&str; 8] = ["", "a", "ab", "abcd", "héé", "😀😀", "\"q\"\n", "longer than most"];

/// A value that is meant to fit `schema`. A few do not, so callers ask a validator.
pub fn fitting(schema: &Value, rng: &mut Rng) -> Value {
    Generator { root: schema, rng }.value(schema, 0)
}

/// Changes one place in `value`.
pub fn damage(value: &mut Value, rng: &mut Rng) {
    match value {
        Value::Object(object) if !object.is_empty() && rng.u8(..8) > 0 => {
            let key = rng.choice(object.keys().cloned().collect::<Vec<_>>()).expect("not empty");
            match rng.u8(..8) {
                0 => drop(object.remove(&key)),
                1 => drop(object.insert(key + "x", anything(rng))),
                _ => damage(&mut object[&key], rng),
            }
        }
        Value::Array(items) if !items.is_empty() && rng.u8(..8) > 0 => {
            let index = rng.usize(..items.len());
            match rng.u8(..4) {
                0 => items.push(items[index].clone()),
                _ => damage(&mut items[index], rng),
            }
        }
        // What serde would take for the same struct.
        Value::Object(object) if rng.bool() => *value = object.values().cloned().collect(),
        _ => *value = anything(rng),
    }
}

fn anything(rng: &mut Rng) -> Value {
    let values = json!([null, true, 0, -1, 256, 1.5, 4_294_967_296_u64, 1e300, "", "red", "0123456789", [], [1], {}, { "x": 1 }]);
    rng.choice(values.as_array().expect("a list")).expect("not empty").clone()
}

/// `inner` with the rules that stand beside the `$ref` or the union in `outer`.
fn narrowed(inner: &Value, outer: &Value) -> Value {
    let mut narrowed = inner.clone();
    for (keyword, value) in outer.as_object().into_iter().flatten() {
        let is_rule =
            keyword.starts_with("min") || keyword.starts_with("max") || keyword == "pattern";
        if is_rule && narrowed.is_object() {
            narrowed[keyword] = value.clone();
        }
    }
    narrowed
}

struct Generator<'a> {
    root: &'a Value,
    rng: &'a mut Rng,
}

impl Generator<'_> {
    fn pick<'v>(&mut self, list: &'v Value) -> Option<&'v Value> {
        self.rng.choice(list.as_array()?)
    }

    fn value(&mut self, schema: &Value, depth: usize) -> Value {
        if let Some(target) = schema["$ref"].as_str() {
            let target = self.root.pointer(&target[1..]).expect("a local reference");
            return self.value(&narrowed(target, schema), depth);
        }
        if let Some(fixed) = schema.get("const").or_else(|| self.pick(&schema["enum"])) {
            return fixed.clone();
        }
        if let Some(branches) = schema.get("oneOf").or(schema.get("anyOf")) {
            let branch =
                if depth > 4 { &branches[0] } else { self.pick(branches).expect("a branch") };
            return self.value(&narrowed(branch, schema), depth);
        }
        match self.pick(&schema["type"]).unwrap_or(&schema["type"]).as_str() {
            Some("null") => Value::Null,
            Some("boolean") => self.rng.bool().into(),
            Some("integer") => {
                let (min, max) = (
                    schema["minimum"].as_i64().unwrap_or(0),
                    schema["maximum"].as_i64().unwrap_or(i64::MAX),
                );
                let any = self.rng.i64(min..=max);
                self.rng.choice([min, max, any]).into()
            }
            Some("number") => (f64::from(self.rng.i8(-12..=12)) / 8.0).into(),
            Some("string") => self.text(schema).into(),
            Some("array") => self.array(schema, depth + 1),
            Some("object") => self.object(schema, depth + 1),
            _ => anything(self.rng),
        }
    }

    fn text(&mut self, schema: &Value) -> String {
        let (number, day) = (self.rng.u32(..), self.rng.u8(10..29));
        match (schema["format"].as_str(), schema["pattern"].as_str()) {
            (Some("email"), _) => format!("user.{number}@example.com"),
            (Some("uri"), _) => format!("https://example.com/{number}"),
            (Some("uuid"), _) => uuid::Uuid::from_u128(self.rng.u128(..)).to_string(),
            (Some("date-time"), _) => format!("2026-02-{day}T10:{day}:00Z"),
            (Some("date"), _) => format!("2026-02-{day}"),
            (Some("ip"), _) => {
                if self.rng.bool() {
                    format!("192.0.2.{day}")
                } else {
                    format!("2001:db8::{day}")
                }
            }
            (_, Some(pattern)) if pattern.contains("0-9") => self.rng.u64(..).to_string(),
            (_, Some(_)) => "abc".to_owned(),
            _ => {
                let lengths = schema["minLength"].as_u64().unwrap_or(0)
                    ..=schema["maxLength"].as_u64().unwrap_or(99);
                let fit: Vec<_> = TEXTS
                    .into_iter()
                    .filter(|text| lengths.contains(&(text.chars().count() as u64)))
                    .collect();
                self.rng.choice(fit).unwrap_or_default().to_owned()
            }
        }
    }

    fn array(&mut self, schema: &Value, depth: usize) -> Value {
        if let Some(items) = schema["prefixItems"].as_array() {
            return items.iter().map(|item| self.value(item, depth)).collect();
        }
        let min = schema["minItems"].as_u64().unwrap_or(0);
        let max = if depth > 4 { min } else { schema["maxItems"].as_u64().unwrap_or(3) };
        let mut items: Vec<Value> =
            (0..self.rng.u64(min..=max)).map(|_| self.value(&schema["items"], depth)).collect();
        if schema["uniqueItems"] == true {
            items.sort_by_key(Value::as_u64);
            items.dedup();
        }
        items.into()
    }

    fn object(&mut self, schema: &Value, depth: usize) -> Value {
        let mut object = Map::new();
        for (name, field) in schema["properties"].as_object().into_iter().flatten() {
            if schema["required"].as_array().is_some_and(|names| names.contains(&json!(name)))
                || self.rng.bool()
            {
                object.insert(name.clone(), self.value(field, depth));
            }
        }
        let by_pattern =
            schema["patternProperties"].as_object().and_then(|patterns| patterns.values().next());
        if let Some(values) =
            by_pattern.or(schema.get("additionalProperties").filter(|extra| **extra != false))
        {
            for _ in 0..self.rng.u8(..3) {
                object.insert(self.rng.u8(..).to_string(), self.value(values, depth));
            }
        }
        object.into()
    }
}
