use axum::http::StatusCode;
use callspec::route;

#[route(auth = none)]
async fn create() -> Result<(StatusCode, u32), _> { // <-
    Ok((StatusCode::CREATED, 1))
}

fn main() {
    let spec = callspec::Spec::new("Shop", "1").route(CreateRoute);
    _ = spec.mount("/v1", (), Default::default()).unwrap();
}

// fix: (StatusCode, u32) => u32
// fix: (StatusCode::CREATED, 1) => 1
// fix: auth = none => auth = none, post = "/orders", status = 201
