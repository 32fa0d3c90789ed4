use axum::extract::Request;
use callspec::route;

#[route(auth = none)]
async fn path(request: Request) -> Result<String, _> { // <-
    Ok(request.uri().to_string())
}

fn main() {
    let spec = callspec::Spec::new("Shop", "1").route(PathRoute);
    _ = spec.mount("/v1", (), Default::default()).unwrap();
}

// fix: request: Request => uri: axum::http::Uri
// fix: request.uri() => uri
