//! The descriptions of an API: `callspec.json`, with its typed model and reader, and OpenAPI.

mod callspec;
mod model;
mod openapi;
mod read;

use serde::Serialize;

use crate::api::{Api, ApiRoute, Problems};
use crate::schema::Names;
use crate::{Spec, SpecError};
pub use callspec::builtin_errors;
pub use model::{Auth, Document, ErrorEntry, Info, Mcp, RouteEntry, Scope, VERSION};
pub use model::{FileEntry, RestEntry, RouteKind, SchemeEntry};
pub use read::ReadError;

/// Which routes are described. Private routes are mounted either way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Visibility {
    /// Leave out routes with `scope = private`, and the types and tags that only they use.
    #[default]
    Public,
    /// Describe every route.
    All,
}

impl Visibility {
    pub(crate) fn shows(self, scope: Scope) -> bool {
        self == Self::All || scope == Scope::Public
    }
}

impl<S> Spec<S> {
    /// The documents that [`mount`](Self::mount) would serve, with no server or state.
    pub fn documents(&self, base: &str, visibility: Visibility) -> Result<Documents, SpecError> {
        let mut problems = Problems::default();
        let api = Api::new(self, base, &mut problems);
        problems.into_result()?;
        Ok(Documents::new(api, visibility))
    }
}

/// The two documents of a [`Spec`]. Their bytes depend on the routes alone, so they can be committed.
#[derive(Debug)]
pub struct Documents(Api);

impl Documents {
    pub(crate) fn new(mut api: Api, visibility: Visibility) -> Self {
        api.routes.retain(|route| visibility.shows(route.def.scope));
        api.routes.sort_by_key(|route| route.def.name);
        Self(api)
    }

    /// The text of `callspec.json`.
    pub fn callspec(&self) -> String {
        self.callspec_under("")
    }

    /// The text of `openapi.json`, in OpenAPI 3.1.
    pub fn openapi(&self) -> String {
        self.openapi_under("")
    }

    /// `prefix` is the path under which the router is nested.
    pub(crate) fn callspec_under(&self, prefix: &str) -> String {
        pretty(&callspec::document(&self.0, &Names::new(self.0.schemas()), prefix))
    }

    pub(crate) fn openapi_under(&self, prefix: &str) -> String {
        pretty(&openapi::document(&self.0, &Names::new(self.0.schemas()), prefix))
    }
}

fn pretty(document: &impl Serialize) -> String {
    serde_json::to_string_pretty(document).expect("documents hold only JSON values") + "\n"
}
