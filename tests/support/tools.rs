//! The tools that MCP's conformance scenarios call by name, and some whose shapes trouble clients.

use axum::Router;
use callspec::{Options, Spec, SpecError, err, group, route};
use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Deserialize, JsonSchema)]
struct Shelf {
    boxes: Vec<Carton>,
}

#[derive(Deserialize, JsonSchema)]
struct Carton {
    label: String,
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
