use callspec::route;

#[route(auth = none, timeout = 5)] // <-
async fn ping() -> Result<(), _> {
    Ok(())
}

fn main() {
    let spec = callspec::Spec::new("Shop", "1").route(PingRoute);
    _ = spec.mount("/v1", (), Default::default()).unwrap();
}

// fix: = 5 => = std::time::Duration::from_secs(5)
