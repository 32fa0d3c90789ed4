//! `Spec::mount`: one flat service for each route, with no layers in between.

use std::collections::HashMap;
use std::sync::Arc;

use axum::Router;

use super::documents;
use super::service::{self, RouteService};
use crate::api::{Api, Problems};
use crate::input::Check;
use crate::pipeline::Endpoint;
use crate::{Options, Spec, SpecError};

impl<S: Send + Sync + 'static> Spec<S> {
    /// Serves each route at `POST {base}/{name}`, and the documents beside them.
    ///
    /// The router needs no middleware. It answers every path under `base` and no other, so it can
    /// be merged or nested into a larger app.
    pub fn mount(self, base: &str, state: S, options: Options) -> Result<Router, SpecError> {
        let mut problems = Problems::default();
        let api = self.check(base, &mut problems);
        if options.docs {
            for (name, surface) in documents::RESERVED {
                api.reserve(
                    name,
                    surface,
                    "turn it off with `Options::docs(false)`",
                    &mut problems,
                );
            }
        }
        #[cfg(feature = "explorer")]
        problems.0.extend_from_slice(&options.explorer.mistakes);
        #[cfg(feature = "mcp")]
        crate::mcp::check(&api, &options, &mut problems);
        let checks = compile_inputs(&api, &mut problems);
        problems.into_result()?;

        let (state, options) = (Arc::new(state), Arc::new(options));
        let endpoints = self.routes.0.into_iter().zip(checks).map(|(route, check)| {
            Arc::new(Endpoint::new(route, check, Arc::clone(&state), Arc::clone(&options)))
        });
        Ok(router(api, &endpoints.collect::<Vec<_>>(), &options))
    }
}

/// Routes that take the same type share its check.
fn compile_inputs(api: &Api, problems: &mut Problems) -> Vec<Arc<Check>> {
    let mut compiled = HashMap::new();
    let mut checks = Vec::new();
    for route in &api.routes {
        let compile = || Check::of_input(route.def.input, &route.input).map(Arc::new);
        match compiled.entry(Arc::as_ptr(&route.input)).or_insert_with(compile) {
            Ok(check) => checks.push(Arc::clone(check)),
            Err(problem) => problems.in_route(route.def, "input", problem),
        }
    }
    checks
}

fn router(api: Api, endpoints: &[Arc<Endpoint>], options: &Arc<Options>) -> Router {
    let base = api.base.clone();
    let mut router = service::unknown_routes(&base, options);
    for endpoint in endpoints {
        let path = format!("{base}/{}", endpoint.def.name);
        router = router.route_service(&path, RouteService(Arc::clone(endpoint)));
    }
    #[cfg(feature = "mcp")]
    {
        router = router.merge(crate::mcp::router(&api, endpoints, options));
    }
    #[cfg(feature = "explorer")]
    if options.docs {
        router = router.merge(crate::explorer::router(&api, options));
    }
    if options.docs {
        router = router.merge(documents::router(api, options));
    }
    router
}
