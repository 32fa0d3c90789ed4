use axum::Json;
use callspec::route;

#[route(auth = none)]
async fn count() -> Result<Json<u32>, _> { // <-
    Ok(Json(1))
}

fn main() {
    let spec = callspec::Spec::new("Shop", "1").route(CountRoute);
    _ = spec.mount("/v1", (), Default::default()).unwrap();
}

// fix: Json<u32> => u32
// fix: Json(1) => 1
