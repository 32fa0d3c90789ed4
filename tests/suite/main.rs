//! The tests that need only Rust, in one binary so that they are linked once.

mod auth;
mod calls;
mod client;
mod documents;
mod edge;
mod errors;
mod input;
mod layers;
mod limits;
mod manual;
mod mcp;
mod observability;
mod plain_routes;
mod wire;

/// Declares input types, and for each a route that answers with the `Debug` form of what it got.
macro_rules! inputs {
    ($(route $route:ident($input:ty);)* types { $($item:item)* }) => {
        $(#[derive(Debug, serde::Deserialize, schemars::JsonSchema)] #[allow(dead_code)] $item)*

        #[callspec::group(auth = none)]
        mod routes {
            use super::*;
            $(#[callspec::route] pub fn $route(input: $input) -> Result<String, _> { Ok(format!("{input:?}")) })*
        }

        /// The `errors` of a 400, or else what the resolver got.
        async fn check(route: &str, body: impl ToString) -> serde_json::Value {
            static APP: std::sync::LazyLock<axum::Router> = std::sync::LazyLock::new(|| {
                callspec::Spec::new("Test", "1").routes(routes::routes()).mount("/v1", (), Default::default()).unwrap()
            });
            let answer = support::http::post(&APP, route, body).await;
            if answer.status == 200 { answer.json() } else { answer.errors(400) }
        }
    };
}
use inputs;
