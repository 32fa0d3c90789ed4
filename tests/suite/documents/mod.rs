//! The descriptions of an API.

mod explorer;
mod generators;
mod growth;
mod keys;
mod parts;
mod prefilled;
mod written;

use callspec::{Spec, Visibility};
use serde_json::Value;

/// `callspec.json` and OpenAPI.
fn both(spec: &Spec) -> (Value, Value) {
    let documents = spec.documents("/v1", Visibility::Public).unwrap();
    (documents.callspec().parse().unwrap(), documents.openapi().parse().unwrap())
}

fn keys(object: &Value) -> Vec<&str> {
    object.as_object().unwrap().keys().map(String::as_str).collect()
}

#[track_caller]
fn follow<'a>(document: &'a Value, link: &Value) -> &'a Value {
    document.pointer(&link["$ref"].as_str().unwrap()[1..]).unwrap()
}
