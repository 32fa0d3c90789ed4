use axum::extract::State;
use callspec::route;

#[route(auth = none)]
async fn count(State(n): State<u32>) -> Result<u32, _> {
    Ok(n)
}

fn main() {
    let spec = callspec::Spec::new("Shop", "1").route(CountRoute);
    _ = spec.mount("/v1", (), Default::default()).unwrap(); // <-
}

// fix: "/v1", () => "/v1", 1_u32
