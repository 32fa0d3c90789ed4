use callspec::{Download, route};

#[route(auth = none, mcp)]
async fn export() -> Result<Download, _> { // <-
    Ok(Download::bytes("a,b"))
}

fn main() {
    let spec = callspec::Spec::new("Shop", "1").route(ExportRoute);
    _ = spec.mount("/v1", (), Default::default()).unwrap();
}

// fix: mcp => mcp = false
