use axum::extract::Multipart;
use callspec::route;

#[route(auth = none)]
async fn attach(_scan: Multipart) -> Result<(), _> { // <-
    Ok(())
}

fn main() {
    let spec = callspec::Spec::new("Shop", "1").route(AttachRoute);
    _ = spec.mount("/v1", (), Default::default()).unwrap();
}

// fix: _scan: Multipart => _scan: callspec::Upload
