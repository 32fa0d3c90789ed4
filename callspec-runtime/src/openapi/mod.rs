//! Writing OpenAPI 3.1.
//!
//! Each route becomes an [`operation`], of a [`request`], a [`success`] and its [`failures`]. What
//! operations share goes to the [`components`], where [`unions`] get names for their variants.

mod components;
mod failures;
mod operation;
mod request;
mod success;
mod unions;

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use serde_json::{Value, json};

use crate::document::Info;
use crate::documents::{Documents, pretty, sorted};
use components::Components;
use failures::Failures;

/// Its fields are in the order in which people read them. Within them, keys are sorted.
#[derive(Serialize)]
struct OpenApi<'a> {
    openapi: &'static str,
    info: &'a Info,
    servers: Value,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tags: Vec<Value>,
    paths: BTreeMap<String, BTreeMap<String, Value>>,
    components: Value,
}

impl Documents {
    /// The text of `openapi.json`, in OpenAPI 3.1.
    pub fn openapi(&self) -> String {
        self.openapi_under("")
    }

    /// `prefix` is the path under which the router is nested.
    pub(crate) fn openapi_under(&self, prefix: &str) -> String {
        let (api, names) = (&self.api, self.names());
        let mut components = Components::new(api, &names);
        let mut failures = Failures::new();
        let mut paths = BTreeMap::<_, BTreeMap<_, _>>::new();
        for route in &api.routes {
            let (method, path) = match route.def.rest {
                Some(rest) => (rest.method, format!("{}{}", api.base, rest.path)),
                None => ("POST", format!("{}/{}", api.base, route.def.name)),
            };
            let operation = operation::of(route, &mut components, &mut failures);
            paths.entry(path).or_default().insert(method.to_ascii_lowercase(), sorted(operation));
        }
        let tags: BTreeSet<_> = api.routes.iter().flat_map(|route| route.def.tags).collect();
        pretty(&OpenApi {
            openapi: "3.1.0",
            info: &api.info,
            servers: json!([{ "url": if prefix.is_empty() { "/" } else { prefix } }]),
            tags: tags.into_iter().map(|name| json!({ "name": name })).collect(),
            paths,
            components: sorted(components.finish()),
        })
    }
}
