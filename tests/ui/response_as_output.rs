use axum::response::{IntoResponse, Response};
use callspec::route;

#[route(auth = none)]
async fn export() -> Result<Response, _> { // <-
    Ok("a,b".into_response())
}

fn main() {
    let spec = callspec::Spec::new("Shop", "1").route(ExportRoute);
    _ = spec.mount("/v1", (), Default::default()).unwrap();
}

// fix: <Response, => <callspec::Download,
// fix: "a,b".into_response() => callspec::Download::bytes("a,b")
