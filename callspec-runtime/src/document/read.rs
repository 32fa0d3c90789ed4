//! Reading `callspec.json`, with the place of any fault.

use std::collections::BTreeMap;
use std::fmt;

use serde::Deserialize as _;
use serde_json::Value;

use super::{Document, RouteKind};
use crate::text::without_mark;

/// Why some bytes are not a [`Document`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReadError {
    place: Option<String>,
    problem: String,
}

impl ReadError {
    fn whole(problem: impl Into<String>) -> Self {
        Self { place: None, problem: problem.into() }
    }

    fn at(place: impl Into<String>, problem: impl Into<String>) -> Self {
        Self { place: Some(place.into()), problem: problem.into() }
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(place) = &self.place {
            write!(f, "at `{}`: ", place.escape_debug())?;
        }
        f.write_str(&self.problem)
    }
}

impl std::error::Error for ReadError {}

impl Document {
    /// Reads a document of any `2.x` or `3.x` version. Keys that this version does not know are
    /// ignored, and routes of a kind that it does not know are put in [`skipped`](Self::skipped).
    pub fn from_slice(bytes: &[u8]) -> Result<Self, ReadError> {
        let bytes = without_mark(bytes);
        if bytes.trim_ascii_start().starts_with(b"<") {
            return Err(ReadError::whole("this is HTML, not a callspec.json"));
        }
        let mut value: Value = serde_json::from_slice(bytes)
            .map_err(|error| ReadError::whole(format!("this is not JSON: {error}")))?;
        check_version(&value)?;
        let skipped = take_unknown_routes(&mut value);
        let mut document: Self = serde_path_to_error::deserialize(value).map_err(|error| {
            match error.path().iter().next() {
                Some(_) => ReadError::at(error.path().to_string(), error.inner().to_string()),
                None => ReadError::whole(error.inner().to_string()),
            }
        })?;
        document.skipped = skipped;
        document.check()?;
        Ok(document)
    }

    /// The rules that the model's types do not hold by themselves.
    fn check(&self) -> Result<(), ReadError> {
        for (name, schema) in &self.exports {
            check_schema(schema, || format!("exports.{name}"))?;
        }
        for (name, schema) in &self.defs {
            check_schema(schema, || format!("$defs.{name}"))?;
        }
        for (name, route) in &self.routes {
            let place = |field: &str| format!("routes.{name}.{field}");
            if route.name != *name {
                return Err(ReadError::at(place("name"), "differs from the route's key"));
            }
            if route.method != "POST" {
                return Err(ReadError::at(place("method"), "must be \"POST\""));
            }
            check_schema(&route.input, || place("input"))?;
            check_schema(&route.output, || place("output"))?;
            for (field, schema) in [("events", &route.events), ("headers", &route.headers)] {
                schema.iter().try_for_each(|schema| check_schema(schema, || place(field)))?;
            }
            if route.kind == RouteKind::Stream && route.events.is_none() {
                return Err(ReadError::at(place("events"), "a stream must have this schema"));
            }
            for (code, error) in &route.errors {
                if !(400..=599).contains(&error.status) {
                    let place = place(&format!("errors.{code}.status"));
                    return Err(ReadError::at(place, "must be from 400 to 599"));
                }
                if let Some(data) = &error.data {
                    check_schema(data, || place(&format!("errors.{code}.data")))?;
                }
            }
        }
        Ok(())
    }
}

fn take_unknown_routes(document: &mut Value) -> BTreeMap<String, Value> {
    let mut unknown = BTreeMap::new();
    if let Some(Value::Object(routes)) = document.get_mut("routes") {
        routes.retain(|name, route| {
            let kind = &route["kind"];
            let is_unknown = kind.is_string() && RouteKind::deserialize(kind).is_err();
            if is_unknown {
                unknown.insert(name.clone(), route.take());
            }
            !is_unknown
        });
    }
    unknown
}

fn check_version(document: &Value) -> Result<(), ReadError> {
    match document.get("callspec") {
        Some(Value::String(version)) if matches!(version.split('.').next(), Some("2" | "3")) => {
            Ok(())
        }
        Some(version) => Err(ReadError::at(
            "callspec",
            format!("the format's version is {version}, and only 2.x and 3.x are supported"),
        )),
        None if document.get("openapi").or(document.get("swagger")).is_some() => Err(
            ReadError::whole("this is an OpenAPI document; use the callspec.json served beside it"),
        ),
        None => Err(ReadError::whole("this is not a callspec.json: it has no `callspec` version")),
    }
}

fn check_schema(schema: &Value, place: impl FnOnce() -> String) -> Result<(), ReadError> {
    match schema {
        Value::Object(_) | Value::Bool(_) => Ok(()),
        _ => Err(ReadError::at(place(), "a schema must be an object or a boolean")),
    }
}
