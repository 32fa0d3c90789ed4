//! Writing OpenAPI 3.1.

use std::collections::{BTreeMap, BTreeSet};

use heck::ToUpperCamelCase;
use serde::Serialize;
use serde_json::{Value, json};

use crate::api::ApiError;
use crate::api::{Api, ApiRoute};
use crate::code;
use crate::document::Info;
use crate::failure::Data;
use crate::route::{Access, split_doc};
use crate::schema::{Names, TypeSchema, first_free, tree};

const SCHEMAS: &str = "#/components/schemas/";

/// The statuses that the edge sends for a builtin beside its own, and why.
const EDGE_STATUSES: [(u16, &str, &str); 4] = [
    (405, code::ROUTE_NOT_FOUND, "The method is not POST."),
    (408, code::VALIDATION_ERROR, "The body did not arrive in time."),
    (413, code::VALIDATION_ERROR, "The body is too large."),
    (415, code::VALIDATION_ERROR, "The body is not sent as `application/json`."),
];

/// Its fields are in the order in which people read them. Within them, keys are sorted.
#[derive(Serialize)]
pub(crate) struct OpenApi {
    openapi: &'static str,
    info: Info,
    servers: Value,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tags: Vec<Value>,
    paths: BTreeMap<String, Value>,
    components: Value,
}

pub(crate) fn document(api: &Api, names: &Names, prefix: &str) -> OpenApi {
    let builtins = ApiError::builtins();
    let mut components = Components::new(api, names, &builtins);
    let mut path = |route: &ApiRoute| {
        (
            format!("{}/{}", api.base, route.def.name),
            sorted(json!({ "post": components.operation(route) })),
        )
    };
    let paths = api.routes.iter().map(&mut path).collect();
    let tags: BTreeSet<&str> =
        api.routes.iter().flat_map(|route| route.def.tags).copied().collect();

    let mut shared = json!({ "schemas": components.schemas, "responses": components.responses });
    if api.routes.iter().any(|route| route.def.access != Access::Open) {
        shared["securitySchemes"] = json!({ "bearer": { "type": "http", "scheme": "bearer" } });
    }
    OpenApi {
        openapi: "3.1.0",
        info: api.info.clone(),
        servers: json!([{ "url": if prefix.is_empty() { "/" } else { prefix } }]),
        tags: tags.into_iter().map(|name| json!({ "name": name })).collect(),
        paths,
        components: sorted(shared),
    }
}

fn sorted(mut value: Value) -> Value {
    value.sort_all_objects();
    value
}

/// One way to fail under some status.
struct Case<'a> {
    error: &'a ApiError,
    description: Option<String>,
}

/// The parts that are written once and referred to.
struct Components<'a> {
    names: &'a Names,
    builtins: &'a [ApiError],
    schemas: BTreeMap<String, Value>,
    responses: BTreeMap<String, Value>,
    /// The responses of statuses under which a route has builtins only.
    builtin_responses: BTreeMap<u16, Value>,
}

impl<'a> Components<'a> {
    fn new(api: &Api, names: &'a Names, builtins: &'a [ApiError]) -> Self {
        let mut components = Self {
            names,
            builtins,
            schemas: BTreeMap::new(),
            responses: BTreeMap::new(),
            builtin_responses: BTreeMap::new(),
        };
        for schema in api.schemas() {
            for (key, def) in &schema.defs {
                if !components.schemas.contains_key(names.component(schema, key)) {
                    let def = components.linked(schema, def);
                    components.schemas.insert(names.component(schema, key).to_owned(), def);
                }
            }
        }
        components
    }

    /// A part of `schema`, with references that lead to the components.
    fn linked(&self, schema: &TypeSchema, part: &Value) -> Value {
        let mut part = part.clone();
        // Many tools take only an object for a schema.
        tree::as_object(&mut part);
        tree::each_mut(&mut part, &mut |object| {
            let fields = object.get_mut("properties").and_then(Value::as_object_mut);
            fields
                .into_iter()
                .flat_map(|fields| fields.values_mut())
                .for_each(|field| _ = tree::as_object(field));
        });
        tree::rewrite_references(&mut part, |key| {
            format!("{SCHEMAS}{}", self.names.component(schema, key))
        });
        part
    }

    fn operation(&mut self, route: &ApiRoute) -> Value {
        let content = |schema: &TypeSchema| json!({ "application/json": { "schema": self.linked(schema, &schema.root) } });
        let (summary, description) = split_doc(route.def.doc);
        let mut operation = json!({
            "operationId": route.def.name,
            "summary": if summary.is_empty() { route.def.name } else { &summary },
            "security": match route.def.access {
                Access::Open => json!([]),
                Access::Optional => json!([{}, { "bearer": [] }]),
                Access::Required => json!([{ "bearer": [] }]),
            },
            "requestBody": { "required": true, "content": content(&route.input) },
            "responses": { "200": { "description": "Success.", "content": content(&route.output) } },
        });
        if !description.is_empty() {
            operation["description"] = description.into();
        }
        if !route.def.tags.is_empty() {
            operation["tags"] = route.def.tags.into();
        }
        let own = route.errors.iter().chain(self.builtins).map(|error| error.def.status);
        for status in own.chain(EDGE_STATUSES.map(|(status, ..)| status)).collect::<BTreeSet<_>>() {
            operation["responses"][status.to_string()] = self.response(status, &route.errors);
        }
        operation
    }

    fn response(&mut self, status: u16, errors: &[ApiError]) -> Value {
        let is_builtin = errors.iter().all(|error| error.def.status != status);
        if is_builtin && let Some(known) = self.builtin_responses.get(&status) {
            return known.clone();
        }
        let own = errors.iter().chain(self.builtins).filter(|error| error.def.status == status);
        let mut cases: Vec<Case<'_>> =
            own.map(|error| Case { error, description: error.description() }).collect();
        for (_, code, why) in EDGE_STATUSES.iter().filter(|(edge, ..)| *edge == status) {
            let builtin = self.builtins.iter().filter(|error| error.def.code == *code);
            cases.extend(builtin.map(|error| Case { error, description: Some((*why).to_owned()) }));
        }
        // The route's own come first, because that is the one that a viewer shows.
        let is_own = |case: &Case<'_>| errors.iter().any(|error| std::ptr::eq(error, case.error));
        cases.sort_by_key(|case| (!is_own(case), case.error.def.code));

        let response = self.describe(status, &cases);
        let mut name = format!("Status{status}");
        if !is_builtin {
            // Routes that declare the same errors under a status share the response too.
            name += &component_name(cases[0].error.def.code);
        }
        let link = json!({ "$ref": format!("#/components/responses/{}", share(&mut self.responses, &name, response)) });
        if is_builtin {
            self.builtin_responses.insert(status, link.clone());
        }
        link
    }

    fn describe(&mut self, status: u16, cases: &[Case<'_>]) -> Value {
        let links: BTreeMap<&str, String> =
            cases.iter().map(|case| (case.error.def.code, self.envelope(case.error))).collect();
        let mut alternatives: Vec<Value> =
            cases.iter().map(|case| json!({ "$ref": links[case.error.def.code] })).collect();
        // A builtin can be under one status for two reasons.
        alternatives.dedup();
        let schema = match alternatives.len() {
            1 => alternatives.remove(0),
            _ => {
                json!({ "oneOf": alternatives, "discriminator": { "propertyName": "error", "mapping": links } })
            }
        };
        let line = |case: &Case<'_>| match &case.description {
            Some(description) => format!("`{}`: {description}", case.error.def.code),
            None => format!("`{}`", case.error.def.code),
        };
        let description = cases.iter().map(line).collect::<Vec<_>>().join("\n\n");
        let mut response = json!({ "description": description, "content": { "application/json": { "schema": schema } } });
        let header = match status {
            401 => Some(("WWW-Authenticate", "The scheme, `Bearer`, and its realm.", "string")),
            405 => Some(("Allow", "The method to use.", "string")),
            429 | 503 => Some(("Retry-After", "How many seconds to wait.", "integer")),
            _ => None,
        };
        if let Some((name, description, kind)) = header {
            response["headers"] =
                json!({ name: { "description": description, "schema": { "type": kind } } });
        }
        response
    }

    /// The link to the schema of a whole failure.
    fn envelope(&mut self, error: &ApiError) -> String {
        let code = error.def.code;
        let mut fields = json!({ "error": { "type": "string", "const": code } });
        let mut required = vec!["error"];
        if let Some(data) = &error.data {
            fields["data"] = self.linked(data, &data.root);
            required.extend(matches!(error.def.data, Data::Required(_)).then_some("data"));
        }
        if code == code::VALIDATION_ERROR {
            fields["errors"] = json!({
                "type": "object",
                "description": "A message for each bad field, by its dotted path. `root` is the body as a whole.",
                "additionalProperties": { "type": "string" },
            });
            required.push("errors");
        }
        let mut schema =
            json!({ "title": code, "type": "object", "properties": fields, "required": required });
        if let Some(description) = error.description() {
            schema["description"] = description.into();
        }
        format!(
            "{SCHEMAS}{}",
            share(&mut self.schemas, &format!("{}Failure", component_name(code)), schema)
        )
    }
}

fn component_name(code: &str) -> String {
    code.to_upper_camel_case().replace(|c: char| !c.is_ascii_alphanumeric(), "_")
}

/// Stores a part once, under `name` or the first number after it that is free. Routes are visited
/// in the order of their names, so the numbers do not depend on the order of the spec.
fn share(parts: &mut BTreeMap<String, Value>, name: &str, part: Value) -> String {
    let name = first_free(name, |name| parts.get(name).is_none_or(|known| *known == part));
    parts.entry(name.clone()).or_insert(part);
    name
}
