//! What an agent is told about a tool.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use serde_json::Value;

use crate::api::{ApiError, ApiRoute, Place};
use crate::route::{Access, RouteDef, Scheme, Tool, split_doc};

/// One entry of `tools/list`.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Listing {
    pub(super) name: &'static str,
    #[serde(skip_serializing_if = "String::is_empty")]
    title: String,
    description: String,
    input_schema: Value,
    output_schema: Value,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    annotations: BTreeMap<&'static str, bool>,
}

impl Listing {
    pub(super) fn new(
        route: &ApiRoute,
        tool: Tool,
        input_schema: Value,
        output_schema: Value,
    ) -> Self {
        let def = route.def;
        let (title, details) = split_doc(def.doc);
        let paragraphs = [
            Some(if title.is_empty() { def.name } else { &title }.to_owned()),
            def.deprecated.map(deprecation),
            Some(details).filter(|details| !details.is_empty()),
            credentials(def),
            headers(route),
            errors(&route.errors),
        ];
        let description = paragraphs.into_iter().flatten().collect::<Vec<_>>().join("\n\n");
        let annotations = hints(def, tool);
        Self { name: tool.name, title, description, input_schema, output_schema, annotations }
    }
}

/// A hint that is not given is not published, and a client then assumes the worst.
fn hints(def: &RouteDef, tool: Tool) -> BTreeMap<&'static str, bool> {
    let hints = [
        ("readOnlyHint", tool.read_only.or(def.read_only.then_some(true))),
        ("destructiveHint", tool.destructive),
        ("idempotentHint", tool.idempotent.or(def.idempotent.then_some(true))),
    ];
    hints.into_iter().filter_map(|(name, hint)| Some((name, hint?))).collect()
}

fn deprecation(note: &str) -> String {
    if note.is_empty() { "Deprecated.".to_owned() } else { format!("Deprecated: {note}") }
}

fn credentials(def: &RouteDef) -> Option<String> {
    let ways = def.schemes.iter().filter_map(|scheme| match scheme {
        Scheme::Bearer => Some("a bearer token".to_owned()),
        Scheme::Header(name) => Some(format!("a key in the HTTP header `{name}`")),
        Scheme::Cookie(_) => None,
    });
    let ways = ways.collect::<Vec<_>>().join(" or ");
    (def.access == Access::Required).then(|| format!("Needs {ways}."))
}

/// An agent cannot set these, but it can tell its user what is missing from the settings.
fn headers(route: &ApiRoute) -> Option<String> {
    let required = route.parameters_in(Place::Header).filter(|it| it.must_be_sent());
    let names: BTreeSet<_> = required.map(|it| format!("`{}`", it.name.to_lowercase())).collect();
    let noun = if names.len() == 1 { "header" } else { "headers" };
    let names = Vec::from_iter(names).join(", ");
    (!names.is_empty()).then(|| format!("The connection must send the HTTP {noun} {names}."))
}

fn errors(errors: &[ApiError]) -> Option<String> {
    let lines: String = errors.iter().map(|error| format!("\n- {}", line(error))).collect();
    (!errors.is_empty()).then(|| format!("It can fail with:{lines}"))
}

/// `OUT_OF_STOCK (data: available, productId): Too few are left.`
fn line(error: &ApiError) -> String {
    let mut line = error.def.code.to_owned();
    let data = error.data.as_ref().map(|data| data.standalone()).unwrap_or_default();
    if let Some(Value::Object(fields)) = data.get("properties") {
        let names: Vec<&str> = fields.keys().map(String::as_str).collect();
        line += &format!(" (data: {})", names.join(", "));
    }
    if let Some(description) = error.description() {
        line += &format!(": {}", description.split_whitespace().collect::<Vec<_>>().join(" "));
    }
    line
}
