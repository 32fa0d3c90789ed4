use callspec::route;

#[route(auth = none)]
async fn attach(_: callspec::Upload) -> Result<(), _> { // <-
    Ok(())
}

fn main() {
    let spec = callspec::Spec::new("Shop", "1").route(AttachRoute);
    _ = spec.mount("/v1", (), Default::default()).unwrap();
}

// fix: _: => _scan:
