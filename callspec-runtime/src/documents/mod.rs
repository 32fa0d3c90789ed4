//! The descriptions of an API, and the first of them: `callspec.json`.
//!
//! The `openapi` module adds its own method to [`Documents`].

mod callspec;
mod definitions;

use serde::Serialize;

use crate::api::{Api, Visibility};
use crate::document::Document;
use crate::schema::Names;
pub(crate) use definitions::{Definition, Definitions, sorted};

pub(crate) const CALLSPEC: &str = "callspec.json";
pub(crate) const OPENAPI: &str = "openapi.json";

/// The documents of a [`Spec`](crate::Spec). Their bytes depend on the routes alone, so they can be
/// committed.
#[derive(Debug)]
pub struct Documents {
    /// Only the routes that are shown, in the order of their names.
    pub(crate) api: Api,
}

impl Documents {
    pub(crate) fn new(mut api: Api, visibility: Visibility) -> Self {
        api.routes.retain(|route| visibility.shows(route.def.scope));
        api.routes.sort_by_key(|route| route.def.name);
        Self { api }
    }

    /// The text of `callspec.json`.
    pub fn callspec(&self) -> String {
        self.callspec_under("")
    }

    /// `prefix` is the path under which the router is nested.
    pub(crate) fn callspec_under(&self, prefix: &str) -> String {
        pretty(&self.model(prefix))
    }

    pub(crate) fn model(&self, prefix: &str) -> Document {
        callspec::document(&self.api, &self.names(), prefix)
    }

    pub(crate) fn names(&self) -> Names {
        Names::new(self.api.schemas())
    }
}

pub(crate) fn pretty(document: &impl Serialize) -> String {
    serde_json::to_string_pretty(document).expect("documents hold only JSON values") + "\n"
}
