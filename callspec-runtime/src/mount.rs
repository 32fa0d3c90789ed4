//! Serving and describing a [`Spec`], once it has been checked.

use std::sync::Arc;

use axum::Router;

use crate::api::{Api, Problems, SpecError, Visibility};
use crate::documents::{CALLSPEC, Documents, OPENAPI};
use crate::http::{documents as served, routing};
use crate::options::Options;
use crate::pipeline::{Endpoint, Intake, Readers, Settings};
use crate::spec::Spec;

impl<S: Send + Sync + 'static> Spec<S> {
    /// Serves each route at `POST {base}/{name}` and at its REST path, and the documents beside them.
    ///
    /// The router needs no middleware. It answers every path under `base` and no other, so it can
    /// be merged or nested into a larger app.
    pub fn mount(self, base: &str, state: S, options: Options) -> Result<Router, SpecError> {
        let (mut problems, settings) = (Problems::default(), Arc::new(options.settings.clone()));
        let (api, intakes) = self.check(base, &settings, &mut problems);
        check_options(&api, &options, &mut problems);
        problems.into_result()?;

        let state = Arc::new(state);
        let endpoint = |(route, intake)| Arc::new(Endpoint::new(route, intake, &state));
        let endpoints: Vec<_> = self.routes.0.into_iter().zip(intakes).map(endpoint).collect();
        Ok(router(api, &endpoints, &options, &settings))
    }
}

impl<S> Spec<S> {
    /// The documents that [`mount`](Self::mount) would serve, with no server or state. It fails for
    /// each spec that cannot be mounted, whatever the options.
    pub fn documents(&self, base: &str, visibility: Visibility) -> Result<Documents, SpecError> {
        let mut problems = Problems::default();
        let (api, _) = self.check(base, &Arc::default(), &mut problems);
        problems.into_result()?;
        Ok(Documents::new(api, visibility))
    }

    /// A route that cannot be served is left out, and added to `problems`.
    fn check(
        &self,
        base: &str,
        settings: &Arc<Settings>,
        problems: &mut Problems,
    ) -> (Api, Vec<Intake>) {
        let api = Api::new(self.info.clone(), base, &self.routes.defs(), &self.exports, problems);
        let mut readers = Readers::default();
        let intake = |route| readers.intake(route, settings, problems);
        let intakes = api.routes.iter().filter_map(intake).collect();
        #[cfg(feature = "mcp")]
        crate::mcp::check_tools(&api, problems);
        (api, intakes)
    }
}

#[cfg(feature = "explorer")]
impl<S> Spec<S> {
    /// Writes the explorer and both documents into `folder`, for any static host to serve.
    ///
    /// `url` is where the page finds the API, base path included: `https://api.example.com/v1`. For
    /// calls from the page, the API needs a CORS layer that allows the page's origin.
    ///
    /// A spec or options that cannot be mounted give a [`SpecError`], inside the error.
    pub fn export_explorer(
        &self,
        url: &str,
        options: &Options,
        folder: impl AsRef<std::path::Path>,
    ) -> std::io::Result<()> {
        use crate::explorer::Site;

        let mut problems = Problems::default();
        let (server, base) = Site::split_url(url, &mut problems);
        let (api, _) = self.check(base, &Arc::default(), &mut problems);
        check_options(&api, options, &mut problems);
        problems.into_result().map_err(std::io::Error::other)?;
        let mcp = mcp_path(&api, options).map(str::to_owned);
        let documents = Arc::new(Documents::new(api, options.visibility));
        Site { documents, explorer: options.explorer.clone(), mcp }.export(server, folder.as_ref())
    }
}

fn check_options(api: &Api, options: &Options, problems: &mut Problems) {
    problems.0.extend_from_slice(&options.mistakes);
    #[cfg(feature = "explorer")]
    problems.0.extend_from_slice(&options.explorer.mistakes);
    #[cfg(feature = "mcp")]
    crate::mcp::check(api, &options.mcp, options.visibility, problems);

    let surfaces = surfaces(api, options);
    for (index, (path, surface, fix)) in surfaces.iter().enumerate() {
        api.reserve(path, surface, fix, problems);
        for (other_path, other, _) in &surfaces[..index] {
            if path.split('/').zip(other_path.split('/')).all(|(one, other)| one == other) {
                let (base, shared) = (&api.base, path.min(other_path));
                problems
                    .0
                    .push(format!("{surface} and {other} are both under `{base}/{shared}`: {fix}"));
            }
        }
    }
}

/// What is served beside the routes: its path, its name, and how to get it out of the way.
fn surfaces<'a>(api: &Api, options: &'a Options) -> Vec<(&'a str, &'static str, &'static str)> {
    const TURN_OFF: &str = "turn it off with `Options::docs(false)`";
    let mut surfaces = Vec::new();
    if options.docs {
        surfaces.push((CALLSPEC, "the contract", TURN_OFF));
        surfaces.push((OPENAPI, "the OpenAPI document", TURN_OFF));
        #[cfg(feature = "explorer")]
        surfaces.push((&options.explorer.path, "the explorer", "move it with `Explorer::path`"));
        // It is kept free, so that turning the feature on breaks nothing.
        #[cfg(not(feature = "explorer"))]
        surfaces.push(("docs", "the explorer", TURN_OFF));
    }
    let mcp = |path| (path, "the MCP endpoint", "move the endpoint with `Mcp::path`");
    surfaces.extend(mcp_path(api, options).map(mcp));
    surfaces
}

#[cfg(feature = "mcp")]
fn mcp_path<'a>(api: &Api, options: &'a Options) -> Option<&'a str> {
    crate::mcp::path(api, &options.mcp)
}

#[cfg(not(feature = "mcp"))]
fn mcp_path<'a>(_: &Api, _: &'a Options) -> Option<&'a str> {
    None
}

fn router(
    api: Api,
    endpoints: &[Arc<Endpoint>],
    options: &Options,
    settings: &Arc<Settings>,
) -> Router {
    let router = routing::router(&api.base, endpoints, settings);
    #[cfg(feature = "mcp")]
    let router = router.merge(crate::mcp::router(
        &api,
        endpoints,
        &options.mcp,
        options.visibility,
        settings,
    ));
    if !options.docs {
        return router;
    }
    #[cfg(feature = "explorer")]
    let mcp = mcp_path(&api, options).map(str::to_owned);
    let documents = Arc::new(Documents::new(api, options.visibility));
    let router = router
        .merge(served::router(CALLSPEC, Documents::callspec_under, &documents, settings))
        .merge(served::router(OPENAPI, Documents::openapi_under, &documents, settings));
    #[cfg(feature = "explorer")]
    let router = router.merge(
        crate::explorer::Site { documents, explorer: options.explorer.clone(), mcp }
            .router(settings),
    );
    router
}
