//! What a route answers when it succeeds: JSON, nothing, a file or a stream.

use serde_json::{Value, json};

use super::components::{Components, pascal_case};
use super::failures::Failures;
use super::request::binary;
use crate::api::ApiRoute;
use crate::schema::TypeSchema;

const NO_CONTENT: u16 = 204;

/// The status and the response.
pub(super) fn of(
    route: &ApiRoute,
    components: &mut Components<'_>,
    failures: &Failures,
) -> (u16, Value) {
    let status = route.def.rest.map_or(200, |rest| rest.status);
    let response = if let Some(events) = &route.events {
        stream(route, events, components, failures)
    } else if route.def.output.is_download {
        download()
    } else if status == NO_CONTENT {
        json!({ "description": "Success." })
    } else {
        let content = json!({ "application/json": { "schema": components.root(&route.output) } });
        json!({ "description": "Success.", "content": content })
    };
    (status, response)
}

/// The resolver picks the media type. Generators need one that they know beside the wildcard.
fn download() -> Value {
    json!({
        "description": "The file.",
        "headers": {
            "Content-Disposition": {
                "description": "`attachment`, with the file's name if it has one.",
                "schema": { "type": "string" },
            },
        },
        "content": {
            "application/octet-stream": { "schema": binary() },
            "*/*": { "schema": binary() },
        },
    })
}

/// The schema is that of one event, as in the `itemSchema` of OpenAPI 3.2, which few tools read.
fn stream(
    route: &ApiRoute,
    events: &TypeSchema,
    components: &mut Components<'_>,
    failures: &Failures,
) -> Value {
    let mut failure = failures.any(route, components);
    failure["properties"] = json!({ "status": { "type": "integer" } });
    failure["required"] = json!(["status"]);
    let output = components.root(&route.output);
    let kinds = [
        (
            "message",
            "An event. It has no `event` line, which means `message`.",
            components.root(events),
        ),
        ("done", "The end of a call that succeeded: its output.", output),
        ("failure", "The end of a call that failed: its envelope and status.", failure),
    ];
    let mut members = Vec::new();
    for (event, description, data) in kinds {
        let name = format!("{}{}Event", pascal_case(route.def.name), pascal_case(event));
        members
            .push(json!({ "$ref": components.schema(&name, parsed(event, description, &data)) }));
    }
    // A generator that cannot read events would otherwise take the whole body for one, and throw.
    members.push(json!({ "type": "string", "description": "The whole stream, as text." }));
    json!({
        "description": "Server-sent events. Exactly one `done` or `failure` ends them.",
        "content": { "text/event-stream": { "schema": { "oneOf": members } } },
    })
}

/// One event, as a parser of event streams gives it.
fn parsed(event: &str, description: &str, data: &Value) -> Value {
    json!({
        "description": description,
        "type": "object",
        "properties": {
            "event": { "type": "string", "const": event },
            "id": { "type": "string" },
            "data": { "type": "string", "contentMediaType": "application/json", "contentSchema": data },
        },
        "required": ["event", "data"],
    })
}
