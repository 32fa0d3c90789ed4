//! Small values of a schema, for a probe to offer.

use serde_json::Value;

use crate::json::quoted;
use crate::model::{Kind, Numeric, Schema, Text, Types};

/// How many different samples to try on a type that refuses some, as a `try_from` does.
pub(super) const ATTEMPTS: usize = 7;

/// A sample has at most this many values, and this many levels.
const MAX_VALUES: usize = 200;
const MAX_DEPTH: usize = 8;

/// Each format that the server checks, with a text of that format.
const FORMATS: [(&[&str], &str); 14] = [
    (&["email", "idn-email"], "ann@example.com"),
    (&["uuid"], "00000000-0000-4000-8000-000000000000"),
    (&["date-time"], "2001-01-01T00:00:00Z"),
    (&["date"], "2001-01-01"),
    (&["time"], "00:00:00Z"),
    (&["partial-date-time"], "2001-01-01T00:00:00"),
    (&["partial-time"], "00:00:00"),
    (&["duration"], "PT1S"),
    (&["uri", "iri", "uri-reference", "iri-reference", "uri-template"], "https://example.com/"),
    (&["hostname", "idn-hostname", "regex"], "example.com"),
    (&["ip", "ipv4"], "192.0.2.1"),
    (&["ipv6"], "2001:db8::1"),
    (&["json-pointer"], "/a"),
    (&["relative-json-pointer"], "0/a"),
];

const TEXTS: [&str; ATTEMPTS] = [
    "example",
    "1",
    "ann@example.com",
    "EUR",
    "+12025550100",
    "Long enough 1!",
    "2001-01-01T00:00:00+00:00[UTC]",
];

pub(in crate::schema) fn is_text_format(name: &str) -> bool {
    of_format(name).is_some()
}

pub(super) fn of_format(name: &str) -> Option<&'static str> {
    FORMATS.iter().find(|(names, _)| names.contains(&name)).map(|(_, text)| *text)
}

/// The JSON text of a value with only what is required. `None` if that would be large.
pub(super) fn sample(types: &Types, schema: &Schema, attempt: usize) -> Option<String> {
    Sampler { types, attempt, values_left: MAX_VALUES }.value(schema, 0)
}

/// A value of a kind that the schema does not have, if there is such a kind.
pub(super) fn misfit(types: &Types, schema: &Schema) -> &'static str {
    let is_boolean =
        |it: &&Schema| matches!(it.kind, Kind::Boolean | Kind::Literal(Value::Bool(_)));
    if types.alternatives(schema).iter().any(is_boolean) { "0.5" } else { "true" }
}

struct Sampler<'a> {
    types: &'a Types,
    attempt: usize,
    values_left: usize,
}

impl Sampler<'_> {
    fn value(&mut self, schema: &Schema, depth: usize) -> Option<String> {
        self.values_left = self.values_left.checked_sub(1).filter(|_| depth < MAX_DEPTH)?;
        if let Some(example) = schema.notes.example.as_deref().filter(|_| self.attempt == 0) {
            return Some(example.to_string());
        }
        Some(match &schema.kind {
            Kind::Never => return None,
            Kind::Any | Kind::Null => "null".to_owned(),
            Kind::Boolean => self.attempt.is_multiple_of(2).to_string(),
            Kind::Literal(literal) => literal.to_string(),
            Kind::Number(numeric) => self.number(numeric),
            Kind::String(text) => self.text(text),
            Kind::Named(id) => return self.value(&self.types[*id].schema, depth),
            Kind::Union(options) => {
                let mut options: Vec<_> = options.iter().collect();
                options.sort_by_key(|it| (it.kind != Kind::Null, self.types.weight(it)));
                let first = self.attempt % options.len();
                options.rotate_left(first);
                return options.into_iter().find_map(|option| self.value(option, depth));
            }
            Kind::Array(array) => {
                let wants_one = self.attempt % 2 == 1 && !array.rest.is_never();
                let count = array.size.min.max(wants_one.into());
                let items = array.prefix.iter().chain(std::iter::repeat(&array.rest));
                let items = items.take(count as usize).map(|item| self.value(item, depth + 1));
                format!("[{}]", items.collect::<Option<Vec<_>>>()?.join(","))
            }
            Kind::Object(object) => {
                let required = object.fields.iter().filter(|(_, field)| field.required);
                let members = required.map(|(name, field)| {
                    Some(format!("{}:{}", quoted(name), self.value(&field.schema, depth + 1)?))
                });
                format!("{{{}}}", members.collect::<Option<Vec<_>>>()?.join(","))
            }
        })
    }

    fn number(&self, numeric: &Numeric) -> String {
        let bound = |it: &Option<crate::model::Bound>| it.as_ref()?.value.as_f64();
        let wanted: f64 = [1.0, 2.0, 0.0, 10.0, 100.0, 3.0, 2000.0][self.attempt];
        let number = wanted.max(bound(&numeric.min).unwrap_or(f64::MIN));
        number.min(bound(&numeric.max).unwrap_or(f64::MAX)).to_string()
    }

    fn text(&self, text: &Text) -> String {
        if let Some(sample) = text.formats.iter().find_map(|name| of_format(name)) {
            return quoted(sample);
        }
        let (min, max) = (text.size.min.min(256), text.size.max.unwrap_or(256).min(256));
        let padded = format!("{:a<width$}", TEXTS[self.attempt], width = min as usize);
        quoted(&padded[..padded.len().min(max as usize)])
    }
}
