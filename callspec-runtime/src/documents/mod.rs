//! The two descriptions of an API: `callspec.json` and OpenAPI.

mod callspec;

use serde::Serialize;

use crate::api::{Api, Visibility};
use crate::openapi;
use crate::schema::Names;

/// The two documents of a [`Spec`](crate::Spec). Their bytes depend on the routes alone, so they can be committed.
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
