//! Serving and describing a [`Spec`], once it has been checked.

use std::sync::Arc;

use axum::Router;

use crate::api::{Api, Problems, SpecError, Visibility};
use crate::documents::Documents;
use crate::http::{documents, routing};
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

fn check_options(api: &Api, options: &Options, problems: &mut Problems) {
    problems.0.extend_from_slice(&options.mistakes);
    if options.docs {
        for (name, surface) in documents::RESERVED {
            api.reserve(name, surface, "turn it off with `Options::docs(false)`", problems);
        }
    }
    #[cfg(feature = "explorer")]
    problems.0.extend_from_slice(&options.explorer.mistakes);
    #[cfg(feature = "mcp")]
    crate::mcp::check(api, &options.mcp, options.docs, problems);
}

fn router(
    api: Api,
    endpoints: &[Arc<Endpoint>],
    options: &Options,
    settings: &Arc<Settings>,
) -> Router {
    let mut router = routing::router(&api.base, endpoints, settings);
    #[cfg(feature = "mcp")]
    {
        let (mcp, visibility) = (&options.mcp, options.visibility);
        router = router.merge(crate::mcp::router(&api, endpoints, mcp, visibility, settings));
    }
    #[cfg(feature = "explorer")]
    if options.docs {
        router = router.merge(crate::explorer::router(&api, &options.explorer, settings));
    }
    if options.docs {
        router = router.merge(documents::router(api, options.visibility, settings));
    }
    router
}
