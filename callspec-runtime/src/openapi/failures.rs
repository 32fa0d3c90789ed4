//! The failures of a route, by status.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::components::{Components, pascal_case};
use crate::api::{ApiError, ApiRoute};
use crate::code;
use crate::route::Rest;

/// A status that the edge sends for a builtin beside its own, the code, and why.
type EdgeStatus = (u16, &'static str, &'static str);

const OF_EVERY_ROUTE: [EdgeStatus; 1] =
    [(405, code::ROUTE_NOT_FOUND, "The path does not take this method.")];

const OF_A_BODY: [EdgeStatus; 3] = [
    (408, code::VALIDATION_ERROR, "The body did not arrive in time."),
    (413, code::VALIDATION_ERROR, "The body is too large."),
    (415, code::VALIDATION_ERROR, "The body has the wrong `Content-Type` or `Content-Encoding`."),
];

/// One way to fail under some status.
struct Case<'a> {
    error: &'a ApiError,
    description: Option<String>,
}

pub(super) struct Failures {
    builtins: Vec<ApiError>,
    /// The responses of statuses under which a route has builtins only.
    of_builtins: BTreeMap<u16, Value>,
}

impl Failures {
    pub(super) fn new() -> Self {
        let mut builtins = ApiError::builtins();
        builtins.sort_by_key(|error| error.def.code);
        Self { builtins, of_builtins: BTreeMap::new() }
    }

    /// A link to a response for each status.
    pub(super) fn of(
        &mut self,
        route: &ApiRoute,
        components: &mut Components<'_>,
    ) -> BTreeMap<u16, Value> {
        let has_body = !route.def.rest.is_some_and(Rest::has_query);
        let of_edge = OF_EVERY_ROUTE.iter().chain(OF_A_BODY.iter().filter(|_| has_body));
        let of_codes = route.errors.iter().chain(&self.builtins).map(|error| error.def.status);
        let statuses: BTreeSet<u16> = of_codes.chain(of_edge.map(|(status, ..)| *status)).collect();
        let response = |status| (status, self.response(status, &route.errors, components));
        statuses.into_iter().map(response).collect()
    }

    /// The schema of every envelope that the route can send, whatever its status.
    pub(super) fn any(&self, route: &ApiRoute, components: &mut Components<'_>) -> Value {
        one_of(route.errors.iter().chain(&self.builtins), components)
    }

    fn response(
        &mut self,
        status: u16,
        own: &[ApiError],
        components: &mut Components<'_>,
    ) -> Value {
        let mut own: Vec<_> = own.iter().filter(|error| error.def.status == status).collect();
        own.sort_by_key(|error| error.def.code);
        if let ([], Some(known)) = (&own[..], self.of_builtins.get(&status)) {
            return known.clone();
        }
        // Routes that declare the same errors under a status share the response too.
        let first = own.first().map(|error| pascal_case(error.def.code)).unwrap_or_default();
        let response = describe(status, &self.cases(status, &own), components);
        let link = components.response(&format!("Status{status}{first}"), response);
        let link = json!({ "$ref": link });
        if own.is_empty() {
            self.of_builtins.insert(status, link.clone());
        }
        link
    }

    /// The route's own come first, because the first is the one that a viewer shows.
    fn cases<'a>(&'a self, status: u16, own: &[&'a ApiError]) -> Vec<Case<'a>> {
        let builtins = self.builtins.iter().filter(|error| error.def.status == status);
        let mut cases: Vec<_> = (own.iter().copied().chain(builtins))
            .map(|error| Case { error, description: error.description() })
            .collect();
        let of_edge = OF_EVERY_ROUTE.iter().chain(&OF_A_BODY).filter(|(edge, ..)| *edge == status);
        for (_, code, why) in of_edge {
            let builtin = self.builtins.iter().filter(|error| error.def.code == *code);
            cases.extend(builtin.map(|error| Case { error, description: Some((*why).to_owned()) }));
        }
        cases
    }
}

fn describe(status: u16, cases: &[Case<'_>], components: &mut Components<'_>) -> Value {
    let line = |case: &Case<'_>| match &case.description {
        Some(description) => format!("`{}`: {description}", case.error.def.code),
        None => format!("`{}`", case.error.def.code),
    };
    let schema = one_of(cases.iter().map(|case| case.error), components);
    let mut response = json!({
        "description": cases.iter().map(line).collect::<Vec<_>>().join("\n\n"),
        "content": { "application/json": { "schema": schema } },
    });
    let header = match status {
        401 => Some(("WWW-Authenticate", "How to authenticate.", "string")),
        405 => Some(("Allow", "The methods that the path takes.", "string")),
        429 | 503 => Some(("Retry-After", "How many seconds to wait.", "integer")),
        _ => None,
    };
    if let Some((name, description, kind)) = header {
        let header = json!({ "description": description, "schema": { "type": kind } });
        response["headers"] = json!({ name: header });
    }
    response
}

/// The envelopes of these errors, told apart by their codes.
fn one_of<'a>(
    errors: impl Iterator<Item = &'a ApiError>,
    components: &mut Components<'_>,
) -> Value {
    let (mut members, mut mapping) = (Vec::new(), BTreeMap::new());
    for error in errors {
        let link = envelope(error, components);
        members.push(json!({ "$ref": link }));
        mapping.insert(error.def.code, link);
    }
    match members.len() {
        1 => members.remove(0),
        _ => {
            json!({ "oneOf": members, "discriminator": { "propertyName": "error", "mapping": mapping } })
        }
    }
}

/// The link to the schema of a whole failure.
fn envelope(error: &ApiError, components: &mut Components<'_>) -> String {
    let code = error.def.code;
    let mut fields = json!({ "error": { "type": "string", "const": code } });
    let mut required = vec!["error"];
    if let Some(data) = &error.data {
        fields["data"] = components.root(data);
        required.extend(error.def.data.is_required().then_some("data"));
    }
    if code == code::VALIDATION_ERROR {
        fields["errors"] = json!({
            "type": "object",
            "description": "A message for each bad field, by its dotted path. `root` is the body as a whole.",
            "additionalProperties": { "type": "string" },
        });
        required.push("errors");
    }
    let mut schema = json!({ "type": "object", "properties": fields, "required": required });
    if let Some(description) = error.description() {
        schema["description"] = description.into();
    }
    components.schema(&format!("{}Failure", pascal_case(code)), schema)
}
