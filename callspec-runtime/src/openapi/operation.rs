//! One route as an operation.

use heck::ToLowerCamelCase;
use serde_json::{Value, json};

use super::components::Components;
use super::failures::Failures;
use super::{request, success};
use crate::api::ApiRoute;
use crate::route::{Access, RouteDef, Scheme, split_doc};

pub(super) fn of(
    route: &ApiRoute,
    components: &mut Components<'_>,
    failures: &mut Failures,
) -> Value {
    let def = route.def;
    let (summary, details) = split_doc(def.doc);
    let mut responses = failures.of(route, components);
    let (status, success) = success::of(route, components, failures);
    responses.insert(status, success);
    let mut operation = json!({
        "operationId": def.name,
        "summary": if summary.is_empty() { def.name } else { &summary },
        "security": security(def, components),
        "responses": responses,
    });

    let description = match def.deprecated {
        None | Some("") => details,
        Some(note) => format!("Deprecated: {note}\n\n{details}").trim_end().to_owned(),
    };
    if !description.is_empty() {
        operation["description"] = description.into();
    }
    if !def.tags.is_empty() {
        operation["tags"] = def.tags.into();
    }
    let parameters = request::parameters(route, components);
    if !parameters.is_empty() {
        operation["parameters"] = parameters.into();
    }
    if let Some(body) = request::body(route, components) {
        operation["requestBody"] = body;
    }
    let marks = [
        ("deprecated", def.deprecated.is_some()),
        ("x-read-only", def.read_only),
        ("x-idempotent", def.idempotent),
    ];
    for (key, _) in marks.into_iter().filter(|(_, is_set)| *is_set) {
        operation[key] = true.into();
    }
    operation
}

/// A call must meet one member of the list. The empty one lets a caller send nothing.
fn security(def: &RouteDef, components: &mut Components<'_>) -> Vec<Value> {
    let anonymous = (def.access == Access::Optional).then(|| json!({}));
    let requirement = |scheme: &Scheme| {
        let (name, scheme) = match *scheme {
            Scheme::Bearer => ("bearer".to_owned(), json!({ "type": "http", "scheme": "bearer" })),
            Scheme::Header(name) => api_key("header", &name.to_ascii_lowercase()),
            Scheme::Cookie(name) => api_key("cookie", name),
        };
        json!({ components.security_scheme(&name, scheme): [] })
    };
    anonymous.into_iter().chain(def.schemes.iter().map(requirement)).collect()
}

/// The key, such as `sessionCookie`, and the scheme.
fn api_key(place: &str, name: &str) -> (String, Value) {
    let key = format!("{name} {place}").to_lower_camel_case();
    (key, json!({ "type": "apiKey", "in": place, "name": name }))
}
