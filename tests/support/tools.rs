//! The tools that MCP's conformance scenarios call by name, and some whose shapes trouble clients.

use axum::Router;
use callspec::{Events, Options, Spec, SpecError, err, group, route};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Deserialize, JsonSchema)]
struct Shelf {
    boxes: Vec<Carton>,
}

#[derive(Deserialize, JsonSchema)]
struct Carton {
    label: String,
}

/// JavaScript reads each of these rules in its own way.
#[derive(Serialize, Deserialize, JsonSchema)]
struct Offer {
    #[schemars(regex(pattern = r"^\d{3}\-\d{4}$"))]
    phone: String,
    link: url::Url,
    #[schemars(extend("multipleOf" = 0.01))]
    price: f64,
}

#[derive(Deserialize, JsonSchema)]
struct Routed {
    #[schemars(extend("x-mcp-header" = "Region"))]
    region: String,
}

#[group(auth = none)]
mod marked {
    use super::*;

    /// Succeeds, and takes no input
    #[route(mcp(name = "test_simple_text"))]
    pub fn simple_text() -> Result<String, _> {
        Ok("some text".to_owned())
    }

    /// Fails
    #[route(mcp(name = "test_error_handling"))]
    pub fn error_handling() -> Result<(), _> {
        Err(err::conflict().message("as asked").into())
    }

    /// Would ask the client a question, if a route could
    #[route(mcp(name = "test_streaming_elicitation"))]
    pub fn elicitation() -> Result<(), _> {
        Ok(())
    }

    /// Logs, which no client may hear of
    #[route(mcp(name = "test_logging_tool"))]
    pub fn logging() -> Result<(), _> {
        tracing::info!("for the server's log only");
        Ok(())
    }

    /// Reports three steps
    #[route(mcp(name = "test_tool_with_progress"))]
    pub async fn with_progress(events: Events<&'static str>) -> Result<(), _> {
        for step in ["begun", "halfway", "done"] {
            events.send(step).await?;
        }
        Ok(())
    }

    /// Takes an argument that a gateway can route by
    #[route(mcp)]
    pub fn region(input: Routed) -> Result<String, _> {
        Ok(input.region)
    }

    /// Adds a query to the link, in characters that a strict URI does not have
    #[route(mcp)]
    pub fn offer(mut input: Offer) -> Result<Offer, _> {
        input.link.set_query(Some("filter[size]=m"));
        Ok(input)
    }

    /// Takes a nested input, and gives a list
    #[route(mcp)]
    pub fn labels(input: Shelf) -> Result<Vec<String>, _> {
        Ok(input.boxes.into_iter().map(|carton| carton.label).collect())
    }
}

/// The endpoint is at `/tools/mcp`.
pub fn router() -> Result<Router, SpecError> {
    Spec::new("Tools", "1.0.0").routes(marked::routes()).mount("/tools", (), Options::default())
}
