use axum::extract::Query;
use callspec::route;

#[derive(serde::Deserialize, schemars::JsonSchema)]
struct Page {
    limit: u32,
}

#[route(auth = none)]
async fn list(Query(input): Query<Page>) -> Result<u32, _> { // <-
    Ok(input.limit)
}

fn main() {
    let spec = callspec::Spec::new("Shop", "1").route(ListRoute);
    _ = spec.mount("/v1", (), Default::default()).unwrap();
}

// fix: Query(input): Query<Page> => input: Page
// fix: auth = none => auth = none, get = "/orders"
