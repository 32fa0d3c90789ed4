use axum::body::Bytes;
use callspec::route;

#[route(auth = none)]
async fn attach(_scan: Bytes) -> Result<(), _> { // <-
    Ok(())
}

fn main() {
    let spec = callspec::Spec::new("Shop", "1").route(AttachRoute);
    _ = spec.mount("/v1", (), Default::default()).unwrap();
}

// fix: _scan: Bytes => _scan: callspec::Upload
