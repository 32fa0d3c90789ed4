//! The MCP surface: routes as tools, on a stateless Streamable HTTP endpoint.
//!
//! A request passes the [`gate`], is read as a [`message`], is matched to a [`revision`] of the
//! protocol, and is then answered by the [`server`]: with a call of a [`tool`], or with one of the
//! [`answers`] that were written when the spec was mounted.
//!
//! The protocol's types are rmcp's, but its transport is not used. That one passes arguments and
//! results through `serde_json::Value`, which rounds wide integers and hides repeated keys, and
//! calls tools on a task of their own, from where they cannot answer 401. Here the bytes of the
//! arguments go to the pipeline as they came.

mod answers;
mod describe;
mod gate;
mod message;
mod revision;
mod server;
mod settings;
mod shape;
mod tool;

use std::collections::HashMap;
use std::sync::Arc;

use axum::Router;

use crate::api::{Api, Problems, Visibility};
use crate::http::documents::RESERVED;
use crate::pipeline::{Endpoint, Settings};
use server::{McpService, Server};
pub use settings::Mcp;

/// Where the endpoint is under the base path, if there is one.
fn path<'a>(api: &Api, mcp: &'a Mcp) -> Option<&'a str> {
    let has_tools = api.routes.iter().any(|route| route.def.tool.is_some());
    mcp.path.as_deref().filter(|_| has_tools)
}

/// Private tools count too, so that a change of visibility cannot break a spec.
pub(crate) fn check(api: &Api, mcp: &Mcp, docs: bool, problems: &mut Problems) {
    problems.0.extend_from_slice(&mcp.mistakes);
    let Some(path) = path(api, mcp) else { return };

    api.reserve(path, "the MCP endpoint", "move the endpoint with `Mcp::path`", problems);
    for (name, surface) in RESERVED {
        if docs && path.split('/').next() == Some(name) {
            problems.0.push(format!(
                "the MCP endpoint and {surface} are both under `{}/{name}`: give `Mcp::path` another path",
                api.base,
            ));
        }
    }
}

/// What must hold whatever the options.
pub(crate) fn check_tools(api: &Api, problems: &mut Problems) {
    let mut named = HashMap::new();
    for def in api.routes.iter().map(|route| route.def) {
        let Some(tool) = def.tool else { continue };
        // Two routes of one name are a problem already.
        if let Some(earlier) = named.insert(tool.name, def).filter(|other| other.name != def.name) {
            problems.0.push(format!(
                "`{}` and `{}` are both the tool `{}`: give one of them another `mcp(name = \"..\")`",
                earlier.function, def.function, tool.name,
            ));
        }
    }
}

/// `endpoints` are in the order of the routes of `api`.
pub(crate) fn router(
    api: &Api,
    endpoints: &[Arc<Endpoint>],
    mcp: &Mcp,
    visibility: Visibility,
    settings: &Arc<Settings>,
) -> Router {
    let Some(path) = path(api, mcp) else { return Router::new() };
    let service = McpService(Arc::new(Server::new(api, endpoints, mcp, visibility, settings)));
    Router::new()
        .route_service(&format!("{}/{path}", api.base), service.clone())
        .route_service(&format!("{}/{path}/", api.base), service)
}
