use callspec::route;

#[route(auth = none, get = "/a", post = "/a")] // <-
async fn ping() -> Result<(), _> {
    Ok(())
}

fn main() {
    let spec = callspec::Spec::new("Shop", "1").route(PingRoute);
    _ = spec.mount("/v1", (), Default::default()).unwrap();
}

// fix: , post = "/a" =>
