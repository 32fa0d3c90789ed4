//! What a caller sends: parameters, and a body of JSON or of files.

use serde_json::{Value, json};

use super::components::{Components, for_tools, pascal_case};
use crate::api::{ApiRoute, Parameter, Place};
use crate::route::{FileCount, FilePart, Rest};
use crate::schema::{TypeSchema, tree};

/// Those of the path, of the query, and the headers.
pub(super) fn parameters(route: &ApiRoute, components: &mut Components<'_>) -> Vec<Value> {
    route.parameters.iter().map(|field| parameter(field, components)).collect()
}

fn parameter(field: &Parameter, components: &mut Components<'_>) -> Value {
    let (place, name) = match field.place {
        Place::Path => ("path", field.name.clone()),
        Place::Query => ("query", field.name.clone()),
        Place::Header => ("header", field.name.to_ascii_lowercase()),
    };
    let mut schema = without_null(for_tools(components.types.part(&field.owner, &field.schema)));
    let mut parameter = json!({ "name": name, "in": place, "required": field.must_be_sent() });
    for note in ["description", "deprecated"] {
        if let Some(value) = tree::as_object(&mut schema).remove(note) {
            parameter[note] = value;
        }
    }
    // Any text is such a list, and some generators drop a route that has an array for a header.
    if field.place == Place::Header
        && schema == json!({ "type": "array", "items": { "type": "string" } })
    {
        schema = json!({ "type": "string", "description": "A comma-separated list." });
    }
    parameter["schema"] = schema;
    parameter
}

/// Text has no `null`: a caller leaves the parameter out.
fn without_null(mut schema: Value) -> Value {
    if let Some(mut some) = tree::without_null(&schema).cloned() {
        let object = tree::as_object(&mut schema);
        object.remove("anyOf");
        object.append(tree::as_object(&mut some));
    }
    if let Some(Value::Array(types)) = schema.get_mut("type") {
        types.retain(|name| name != "null");
        if let [only] = &types[..] {
            schema["type"] = only.clone();
        }
    }
    if let Some(Value::Array(values)) = schema.get_mut("enum") {
        values.retain(|value| !value.is_null());
    }
    tree::as_object(&mut schema).retain(|keyword, value| keyword != "default" || !value.is_null());
    schema
}

/// `None` if there is nothing to send.
pub(super) fn body(route: &ApiRoute, components: &mut Components<'_>) -> Option<Value> {
    let json = json_body(route, components);
    let files = route.def.files;
    if json.is_none() && files.is_empty() {
        return None;
    }
    let needs_file = files.iter().any(|part| part.count == FileCount::One);
    let mut content = json!({});
    if let Some(json) = json.as_ref().filter(|_| !needs_file) {
        content["application/json"] = json!({ "schema": json.schema });
    }
    if !files.is_empty() {
        content["multipart/form-data"] = form(files, json.as_ref());
    }
    let required = needs_file || json.is_some_and(|json| json.required);
    Some(json!({ "required": required, "content": content }))
}

/// The input, less the fields that a path or a query carries.
struct JsonBody {
    schema: Value,
    /// Whether `{}`, which no body stands for, is not enough.
    required: bool,
}

fn json_body(route: &ApiRoute, components: &mut Components<'_>) -> Option<JsonBody> {
    if route.def.rest.is_some_and(Rest::has_query) {
        return None;
    }
    let input = &route.input;
    let in_path = route.parameters_in(Place::Path);
    let in_path: Vec<&str> = in_path.map(|field| &*field.name).collect();
    let rest = without_fields(&input.root, input, &in_path);
    if has_no_fields(&rest) {
        return None;
    }
    let required = !may_be_empty(&rest);
    if in_path.is_empty() {
        return Some(JsonBody { schema: components.root(input), required });
    }
    let name = pascal_case(route.def.name);
    let schema = components.types.part(input, &rest);
    let schema = components.name_variants(schema, |variant| format!("{name}{variant}Body"));
    let link = components.schema(&format!("{name}Body"), schema);
    Some(JsonBody { schema: json!({ "$ref": link }), required })
}

/// Writes out the object, or each object of a union, and takes the fields from it.
fn without_fields(schema: &Value, owner: &TypeSchema, names: &[&str]) -> Value {
    if let Some(key) = tree::reference(schema) {
        return without_fields(&owner.defs[key], owner, names);
    }
    let mut schema = schema.clone();
    for (keyword, value) in tree::as_object(&mut schema) {
        match (keyword.as_str(), value) {
            ("properties", Value::Object(fields)) => {
                fields.retain(|name, _| !names.contains(&name.as_str()));
            }
            ("required", Value::Array(required)) => {
                required.retain(|name| names.iter().all(|taken| name != taken));
            }
            ("examples", Value::Array(examples)) => {
                for example in examples.iter_mut().filter_map(Value::as_object_mut) {
                    example.retain(|name, _| !names.contains(&name.as_str()));
                }
            }
            ("oneOf" | "anyOf", Value::Array(variants)) => {
                variants.iter_mut().for_each(|it| *it = without_fields(it, owner, names));
            }
            _ => {}
        }
    }
    schema
}

fn has_no_fields(schema: &Value) -> bool {
    let is_empty = |keyword| schema[keyword].as_object().is_none_or(|fields| fields.is_empty());
    schema["additionalProperties"] == false
        && is_empty("properties")
        && is_empty("patternProperties")
}

fn may_be_empty(schema: &Value) -> bool {
    schema["type"] == "object"
        && tree::list(schema, "required").is_empty()
        && schema["minProperties"].as_u64() <= Some(0)
}

fn form(files: &[FilePart], input: Option<&JsonBody>) -> Value {
    let (mut parts, mut required) = (json!({}), Vec::new());
    let mut form = json!({});
    if let Some(input) = input {
        parts["input"] = input.schema.clone();
        required.extend(input.required.then_some("input"));
        form["encoding"] = json!({ "input": { "contentType": "application/json" } });
    }
    for file in files {
        parts[file.name] = match file.count {
            FileCount::One | FileCount::Optional => binary(),
            FileCount::Many => json!({ "type": "array", "items": binary() }),
        };
        required.extend((file.count == FileCount::One).then_some(file.name));
    }
    form["schema"] = json!({
        "type": "object",
        "properties": parts,
        "required": required,
        "additionalProperties": false,
    });
    form
}

/// The bytes of a file. OpenAPI 3.1 asks for `contentMediaType`, and tools look for `format`.
pub(super) fn binary() -> Value {
    json!({ "type": "string", "format": "binary", "contentMediaType": "application/octet-stream" })
}
