use axum::http::StatusCode;
use callspec::route;

#[route(auth = none)]
async fn find(input: Option<u32>) -> Result<u32, _> {
    Ok(input.ok_or(StatusCode::NOT_FOUND)?) // <-
}

fn main() {
    let spec = callspec::Spec::new("Shop", "1").route(FindRoute);
    _ = spec.mount("/v1", (), Default::default()).unwrap();
}

// fix: StatusCode::NOT_FOUND => callspec::err::not_found()
