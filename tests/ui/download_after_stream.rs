use callspec::{Download, Events, route};

#[route(auth = none)]
async fn export(_: Events<u8>) -> Result<Download, _> { // <-
    Ok(Download::bytes("a,b"))
}

fn main() {
    let spec = callspec::Spec::new("Shop", "1").route(ExportRoute);
    _ = spec.mount("/v1", (), Default::default()).unwrap();
}

// fix: _: Events<u8> =>
