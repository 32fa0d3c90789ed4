use callspec::route;

#[route(auth = none, mcp)]
async fn attach(_scan: callspec::Upload) -> Result<(), _> { // <-
    Ok(())
}

fn main() {
    let spec = callspec::Spec::new("Shop", "1").route(AttachRoute);
    _ = spec.mount("/v1", (), Default::default()).unwrap();
}

// fix: mcp => mcp = false
