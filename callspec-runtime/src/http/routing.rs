//! Putting routes on an axum `Router`, and refusing the requests that reach none.

use std::collections::BTreeMap;
use std::sync::Arc;

use axum::Router;
use axum::extract::Request;
use axum::handler::{Handler, HandlerWithoutStateExt};
use axum::response::Response;
use axum::routing::{MethodFilter, MethodRouter};
use http::{Method, StatusCode};
use percent_encoding::percent_decode_str;
use tower::layer::layer_fn;

use super::response::to_response;
use super::service::RouteService;
use crate::api::paths::{leading_parameters, pattern};
use crate::failure::err;
use crate::pipeline::unread::Leftover;
use crate::pipeline::{Endpoint, Observation, Settings, Surface, builtin};

/// `ROUTE_NOT_FOUND` repeats at most this many characters of the name that was asked for.
const MAX_NAME: usize = 256;

/// One flat service for each way into a route, with no layers in between.
pub(crate) fn router(base: &str, endpoints: &[Arc<Endpoint>], settings: &Arc<Settings>) -> Router {
    // By their patterns, since axum takes `/{id}` and `/{name}` for one path.
    let mut paths = BTreeMap::<String, (String, MethodRouter)>::new();
    for endpoint in endpoints {
        let name = endpoint.def.name;
        let rest = endpoint.def.rest.map(|rest| (rest.method, rest.path.to_owned(), true));
        for (method, path, is_rest) in [("POST", format!("/{name}"), false)].into_iter().chain(rest)
        {
            let methods = paths.remove(&pattern(&path)).map(|(_, methods)| methods);
            let methods = methods.unwrap_or_else(|| other_methods(name, settings));
            let service = RouteService { endpoint: Arc::clone(endpoint), is_rest };
            paths.insert(pattern(&path), (path, methods.on_service(filter(method), service)));
        }
    }
    let depth = paths.values().map(|(path, _)| leading_parameters(path)).max().unwrap_or(0);
    for path in all_other_paths(depth) {
        // `/` itself is left to the host, which is likely to have a page there.
        if !base.is_empty() || path.len() > 1 {
            paths.entry(pattern(&path)).or_insert_with(|| (path, unknown_route(base, settings)));
        }
    }
    let add = |router: Router, (path, methods)| router.route(&format!("{base}{path}"), methods);
    paths.into_values().fold(Router::new(), add)
}

fn filter(method: &str) -> MethodFilter {
    let method = method.parse::<Method>().ok().and_then(|method| method.try_into().ok());
    method.expect("`#[route]` takes only the usual methods")
}

/// These are routes and not a fallback, which would replace the host's when merged, and be lost when
/// nested. axum takes no wildcard beside a parameter, so with `/{tenant}/users` among the routes they
/// are the empty path, `/`, `/{any0}`, `/{any0}/` and `/{any0}/{*route}`.
fn all_other_paths(depth: usize) -> Vec<String> {
    let start = |depth| (0..depth).map(|index| format!("/{{any{index}}}")).collect::<String>();
    let shorter = (0..=depth).map(start).flat_map(|start| [format!("{start}/"), start]);
    shorter.chain([format!("{}/{{*route}}", start(depth))]).collect()
}

/// Answers each method that nothing else at its path takes.
///
/// axum refuses to merge two routers that both have a fallback at one path, but a layer on its own
/// 405 counts as none. So this stands in for that, and two mounts can share a base.
pub(crate) fn otherwise<T: 'static>(handler: impl Handler<T, ()>) -> MethodRouter {
    let service = handler.into_service();
    MethodRouter::<()>::new().layer(layer_fn(move |_| service.clone()))
}

/// axum adds `Allow`, as only it knows of the host's own methods at the path.
fn other_methods(name: &'static str, settings: &Arc<Settings>) -> MethodRouter {
    let settings = Arc::clone(settings);
    otherwise(async move |request: Request| wrong_method(&settings, request, name))
}

pub(crate) fn wrong_method(settings: &Settings, request: Request, name: &'static str) -> Response {
    refuse(settings, request, Some(name), name.to_owned(), StatusCode::METHOD_NOT_ALLOWED)
}

fn unknown_route(base: &str, settings: &Arc<Settings>) -> MethodRouter {
    let (settings, prefix) = (Arc::clone(settings), format!("{base}/"));
    otherwise(async move |request: Request| {
        let asked = request.uri().path().strip_prefix(&prefix).unwrap_or_default();
        let name = percent_decode_str(asked).decode_utf8_lossy().chars().take(MAX_NAME).collect();
        refuse(&settings, request, None, name, StatusCode::NOT_FOUND)
    })
}

fn refuse(
    settings: &Settings,
    request: Request,
    route: Option<&'static str>,
    asked: String,
    status: StatusCode,
) -> Response {
    let (request, body) = request.into_parts();
    let mut envelope = builtin(&err::RouteNotFound { route: asked });
    envelope.status = status;
    let observation = Observation::of_route(settings, Surface::Http, &request, route);
    observation.answered(settings, status, envelope.code);
    let mut response = to_response(envelope);
    Leftover::of(&request, body).announce(response.headers_mut());
    response
}
