//! `facts.json`: what the page needs to know beyond OpenAPI.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::example;
use crate::api::{Api, ApiRoute, Place};
use crate::documents::Documents;
use crate::failure::ErrorCode;
use crate::failure::err::BUILTINS;
use crate::model::{Direction, Reader};
use crate::route::Scheme;

/// `mcp` is the path of the endpoint under the base, if there is one.
pub(super) fn json(documents: &Documents, mcp: Option<&str>) -> String {
    let api = &documents.api;
    let builtin = |it: &ErrorCode| (it.code, json!({ "status": it.status, "description": it.doc }));
    let facts = json!({
        "base": api.base,
        "builtins": BUILTINS.iter().map(builtin).collect::<BTreeMap<_, _>>(),
        "examples": examples(documents),
        "mcp": mcp.and_then(|path| endpoint(api, path)),
    });
    facts.to_string()
}

/// An input and headers for each route.
fn examples(documents: &Documents) -> BTreeMap<String, Value> {
    let document = documents.model("");
    let mut reader = Reader::new(&document.defs);
    let mut schemas = Vec::new();
    for (route, entry) in &document.routes {
        let mut read = |schema| reader.read(schema, Direction::Input, route).ok();
        schemas.push((route, read(&entry.input), entry.headers.as_ref().and_then(read)));
    }
    let types = reader.finish();

    let mut examples = BTreeMap::new();
    for (route, input, headers) in schemas {
        let [input, headers] = [input, headers].map(|schema| example::of(&schema?, &types));
        if let Some(input) = input {
            examples.insert(route.clone(), json!({ "input": input, "headers": headers }));
        }
    }
    examples
}

/// With the headers that an agent's settings need, each with a value to replace.
fn endpoint(api: &Api, path: &str) -> Option<Value> {
    let tools: Vec<&ApiRoute> = api.routes.iter().filter(|it| it.def.tool.is_some()).collect();
    let mut headers = BTreeMap::new();
    for tool in &tools {
        headers.extend(tool.def.schemes.iter().find_map(|scheme| match scheme {
            Scheme::Bearer => Some(("Authorization", "Bearer YOUR_TOKEN")),
            Scheme::Header(name) => Some((*name, "YOUR_KEY")),
            Scheme::Cookie(_) => None,
        }));
        let needed = tool.parameters_in(Place::Header).filter(|it| it.must_be_sent());
        headers.extend(needed.map(|header| (header.name.as_str(), "YOUR_VALUE")));
    }
    let names: Vec<_> = tools.iter().map(|tool| tool.def.name).collect();
    (!names.is_empty()).then(|| json!({ "path": path, "tools": names, "headers": headers }))
}
