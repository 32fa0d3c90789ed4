//! The MCP surface: routes as tools, on a stateless Streamable HTTP endpoint.
//!
//! A request passes the [`gate`], is read as a [`message`], is matched to a [`revision`] of the
//! protocol, and is then answered by the [`server`]: with the [`outcome`] of a [`tool`], with one of
//! the [`answers`] that were written when the spec was mounted, or with a [`refusal`].
//!
//! No SDK is used. rmcp passes arguments and results through `serde_json::Value`, which rounds wide
//! integers and hides repeated keys, and calls tools on a task of their own, from where they cannot
//! answer 401. Here the bytes of the arguments go to the pipeline as they came.

mod answers;
mod batch;
mod describe;
mod gate;
mod message;
mod mirror;
mod outcome;
mod refusal;
mod revision;
mod schemas;
mod server;
mod settings;
mod tool;

use std::collections::HashMap;
use std::sync::Arc;

use axum::Router;

use crate::api::{Api, ApiRoute, Problems, Visibility};
use crate::pipeline::{Endpoint, Settings};
use crate::route::{Access, RouteDef, Scheme};
use mirror::Mirror;
use schemas::ToolSchema;
use server::{McpService, Server};
pub use settings::Mcp;

/// Where the endpoint is under the base path, if there is one. Private tools count too, so that a
/// change of visibility cannot make paths clash.
pub(crate) fn path<'a>(api: &Api, mcp: &'a Mcp) -> Option<&'a str> {
    let has_tools = api.routes.iter().any(|route| route.def.tool.is_some());
    mcp.path.as_deref().filter(|_| has_tools)
}

pub(crate) fn check(api: &Api, mcp: &Mcp, visibility: Visibility, problems: &mut Problems) {
    problems.0.extend_from_slice(&mcp.mistakes);
    let can_authenticate = |def: &RouteDef| {
        def.tool.is_some() && def.access == Access::Required && visibility.shows(def.scope)
    };
    if mcp.requires_auth
        && path(api, mcp).is_some()
        && !api.routes.iter().any(|route| can_authenticate(route.def))
    {
        let problem = "`Mcp::require_auth` has nothing to check a credential with: give a listed tool an `auth`";
        problems.0.push(problem.to_owned());
    }
}

/// What must hold whatever the options.
pub(crate) fn check_tools(api: &Api, problems: &mut Problems) {
    let mut named = HashMap::new();
    for ApiRoute { def, input, .. } in &api.routes {
        let Some(tool) = def.tool else { continue };
        problems.keep(def, "input", Mirror::all_in(&mut ToolSchema::of_arguments(input).json));
        let is_cookie = |scheme: &Scheme| matches!(scheme, Scheme::Cookie(_));
        if def.access == Access::Required && def.schemes.iter().all(is_cookie) {
            problems.0.push(format!(
                "`{}` is a tool that only a cookie can authenticate, and MCP has no cookies: \
                 add `Scheme::Bearer` to the `SCHEMES` of its `auth`, or set `mcp = false`",
                def.function,
            ));
        }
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
