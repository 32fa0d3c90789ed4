use callspec::route;

#[route(auth = none, responses((status = 200)))] // <-
async fn ping() -> Result<(), _> {
    Ok(())
}

fn main() {
    let spec = callspec::Spec::new("Shop", "1").route(PingRoute);
    _ = spec.mount("/v1", (), Default::default()).unwrap();
}

// fix: , responses((status = 200)) =>
