//! An API that uses every part of a call: schemes, headers, wrappers, REST paths, streams and files.
//!
//! The tokens `ann` and `bob` are good by any scheme. A route with the tag `unruly` never ends, or
//! fails on purpose.
#![allow(missing_docs, reason = "doc comments here are part of the contract under test")]

pub mod accounts;
pub mod files;
pub mod projects;
pub mod streams;

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex};

use axum::Router;
use axum::http::request::Parts;
use callspec::{Authenticate, Failure, Options, Reply, Scheme, Spec, SpecError};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default)]
pub struct Office(Arc<Mutex<Records>>);

#[derive(Debug, Default)]
struct Records {
    projects: BTreeMap<u32, projects::Project>,
    last_id: u32,
    /// By the caller's name and its idempotency key.
    replies: HashMap<(String, String), Reply>,
}

impl Office {
    fn records(&self) -> std::sync::MutexGuard<'_, Records> {
        self.0.lock().expect("no panic under the lock")
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct User {
    pub name: String,
    /// `bearer`, `header` or `cookie`.
    pub scheme: String,
}

impl Authenticate<Office> for User {
    const SCHEMES: &'static [Scheme] =
        &[Scheme::Bearer, Scheme::Header("x-api-key"), Scheme::Cookie("session")];

    async fn authenticate(
        token: &str,
        request: &Parts,
        _: &Office,
    ) -> Result<Option<Self>, Failure> {
        let scheme = match Scheme::of(request) {
            Scheme::Header(_) => "header",
            Scheme::Cookie(_) => "cookie",
            _ => "bearer",
        };
        Ok(["ann", "bob"]
            .contains(&token)
            .then(|| Self { name: token.into(), scheme: scheme.into() }))
    }
}

pub fn spec() -> Spec<Office> {
    let routes = accounts::routes::routes().merge(projects::routes::routes());
    Spec::new("Office", "1.0.0")
        .routes(routes)
        .routes(streams::routes::routes())
        .routes(files::routes::routes())
}

/// The routes are under `/office`. Pages from `TRUSTED_ORIGIN` may call them, if that is set.
pub fn router() -> Result<Router, SpecError> {
    let Ok(origin) = std::env::var("TRUSTED_ORIGIN") else {
        return spec().mount("/office", Office::default(), Options::default());
    };
    let app =
        spec().mount("/office", Office::default(), Options::default().trust_origin(&origin))?;
    Ok(app.layer(crate::cors::cors(origin.parse().expect("an origin is a header's value"))))
}
