//! The parts that are written once and referred to.

use std::collections::{BTreeMap, BTreeSet};

use heck::ToUpperCamelCase;
use serde_json::{Value, json};

use super::unions;
use crate::api::Api;
use crate::documents::{Definition, Definitions};
use crate::schema::{Names, TypeSchema, first_free, tree};

const SCHEMAS: &str = "#/components/schemas/";

pub(super) struct Components<'a> {
    pub(super) types: Definitions<'a>,
    /// The keys that named types have, or will have when a route refers to them.
    reserved: BTreeSet<&'a str>,
    /// The schemas that have no Rust type of their own, such as envelopes.
    schemas: BTreeMap<String, Value>,
    responses: BTreeMap<String, Value>,
    security_schemes: BTreeMap<String, Value>,
}

impl<'a> Components<'a> {
    pub(super) fn new(api: &'a Api, names: &'a Names) -> Self {
        let keys =
            |schema: &'a TypeSchema| schema.defs.keys().map(|it| names.component(schema, it));
        let mut types = Definitions::new(names, SCHEMAS);
        for (_, export) in &api.exports {
            types.root(export);
        }
        Self {
            types,
            reserved: api.schemas().flat_map(keys).collect(),
            schemas: BTreeMap::new(),
            responses: BTreeMap::new(),
            security_schemes: BTreeMap::new(),
        }
    }

    /// The schema of a whole type.
    pub(super) fn root(&mut self, schema: &TypeSchema) -> Value {
        for_tools(self.types.root(schema))
    }

    /// Stores a schema, and gives the link to it.
    pub(super) fn schema(&mut self, name: &str, schema: Value) -> String {
        format!("{SCHEMAS}{}", share(&mut self.schemas, &self.reserved, name, schema))
    }

    /// Stores a response, and gives the link to it.
    pub(super) fn response(&mut self, name: &str, response: Value) -> String {
        let name = share(&mut self.responses, &BTreeSet::new(), name, response);
        format!("#/components/responses/{name}")
    }

    /// Stores a security scheme, and gives its key.
    pub(super) fn security_scheme(&mut self, name: &str, scheme: Value) -> String {
        share(&mut self.security_schemes, &BTreeSet::new(), name, scheme)
    }

    /// Makes a named schema fit for generators. `name` gives the name of one of its variants.
    pub(super) fn name_variants(&mut self, schema: Value, name: impl Fn(&str) -> String) -> Value {
        let mut schema = for_tools(schema);
        unions::name_variants(&mut schema, |variant, schema| self.schema(&name(variant), schema));
        schema
    }

    pub(super) fn finish(mut self) -> Value {
        for (key, Definition { title, schema }) in std::mem::take(&mut self.types.by_key) {
            // `Payment` has `PaymentCard`, and `PaymentInput` has `PaymentCardInput`.
            let ending = &key[title.len()..];
            let schema = self.name_variants(schema, |variant| format!("{title}{variant}{ending}"));
            self.schemas.insert(key, schema);
        }
        let mut all = json!({ "schemas": self.schemas, "responses": self.responses });
        if !self.security_schemes.is_empty() {
            all["securitySchemes"] = json!(self.security_schemes);
        }
        all
    }
}

/// Says the same in the way that tools need. Many take only an object for a schema, and not `true`.
pub(super) fn for_tools(mut schema: Value) -> Value {
    tree::as_object(&mut schema);
    tree::each_mut(&mut schema, &mut |object| {
        if let Some(Value::Object(fields)) = object.get_mut("properties") {
            for (name, field) in fields {
                tree::as_object(field);
                // A generator would call the class of an `Option<HashMap<..>>` `LabelsType0`.
                if tree::list(field, "type").contains(&json!("object")) {
                    field["title"] = pascal_case(name).into();
                }
            }
        }
        if let Some(items @ Value::Bool(true)) = object.get_mut("items") {
            tree::as_object(items);
        }
    });
    schema
}

/// `OUT_OF_STOCK` as `OutOfStock`, in the characters that OpenAPI allows in a key.
pub(super) fn pascal_case(name: &str) -> String {
    name.to_upper_camel_case().replace(|c: char| !c.is_ascii_alphanumeric(), "_")
}

/// Stores a part once, under `name` or the first number after it that is free. Routes are visited
/// in the order of their names, so the numbers do not depend on the order of the spec.
fn share(
    parts: &mut BTreeMap<String, Value>,
    reserved: &BTreeSet<&str>,
    name: &str,
    part: Value,
) -> String {
    let is_free = |name: &str| parts.get(name).is_none_or(|known| *known == part);
    let name = first_free(name, |name| !reserved.contains(name) && is_free(name));
    parts.entry(name.clone()).or_insert(part);
    name
}
