//! What an agent is told about a tool.

use std::sync::Arc;

use rmcp::model::{self, ToolAnnotations};
use serde_json::Value;

use super::shape::Shape;
use crate::api::{ApiError, ApiRoute};
use crate::route::{Access, Tool, split_doc};

pub(super) fn describe(route: &ApiRoute, tool: Tool, input: Shape, output: Shape) -> model::Tool {
    let (summary, details) = split_doc(route.def.doc);
    let heading = if summary.is_empty() { route.def.name } else { &summary };
    let auth = if route.def.access == Access::Required { "Needs a bearer token." } else { "" };
    let paragraphs = [heading, &details, auth, &errors(&route.errors)];
    let paragraphs: Vec<&str> = paragraphs.into_iter().filter(|text| !text.is_empty()).collect();

    let mut described = model::Tool::new(tool.name, paragraphs.join("\n\n"), input.schema)
        .with_raw_output_schema(Arc::new(output.schema));
    let hints =
        ToolAnnotations::from_raw(None, tool.read_only, tool.destructive, tool.idempotent, None);
    described.annotations = (hints != ToolAnnotations::default()).then_some(hints);
    described.title = Some(summary).filter(|summary| !summary.is_empty());
    described
}

fn errors(errors: &[ApiError]) -> String {
    if errors.is_empty() {
        return String::new();
    }
    errors.iter().fold("It can fail with:".to_owned(), |list, error| list + "\n- " + &line(error))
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
