use callspec::route;

fn load() -> anyhow::Result<u32> {
    Ok(1)
}

#[route(auth = none)]
async fn count() -> Result<u32, _> {
    Ok(load()?) // <-
}

fn main() {
    let spec = callspec::Spec::new("Shop", "1").route(CountRoute);
    _ = spec.mount("/v1", (), Default::default()).unwrap();
}

// fix: auth = none => auth = none, internal(anyhow::Error)
