use axum::http::StatusCode;
use callspec::route;

#[route(auth = none)]
async fn find() -> Result<u32, StatusCode> { // <-
    Err(StatusCode::NOT_FOUND)
}

fn main() {
    let spec = callspec::Spec::new("Shop", "1").route(FindRoute);
    _ = spec.mount("/v1", (), Default::default()).unwrap();
}

// fix: u32, StatusCode => u32, _
// fix: Err(StatusCode::NOT_FOUND) => callspec::fail!(callspec::err::not_found())
