use axum::extract::Path;
use callspec::route;

#[derive(serde::Deserialize, schemars::JsonSchema)]
struct ById {
    id: u32,
}

#[route(auth = none)]
async fn get_order(Path(input): Path<ById>) -> Result<u32, _> { // <-
    Ok(input.id)
}

fn main() {
    let spec = callspec::Spec::new("Shop", "1").route(GetOrderRoute);
    _ = spec.mount("/v1", (), Default::default()).unwrap();
}

// fix: Path(input): Path<ById> => input: ById
// fix: auth = none => auth = none, get = "/orders/{id}"
