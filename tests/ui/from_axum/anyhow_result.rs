use callspec::route;

#[route(auth = none)]
async fn count() -> anyhow::Result<u32> { // <-
    Ok(1)
}

fn main() {
    let spec = callspec::Spec::new("Shop", "1").route(CountRoute);
    _ = spec.mount("/v1", (), Default::default()).unwrap();
}

// fix: anyhow::Result<u32> => Result<u32, _>
