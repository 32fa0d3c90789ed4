use callspec::route;

#[route(auth = none, status = 201)] // <-
async fn ping() -> Result<(), _> {
    Ok(())
}

fn main() {
    let spec = callspec::Spec::new("Shop", "1").route(PingRoute);
    _ = spec.mount("/v1", (), Default::default()).unwrap();
}

// fix: status = 201 => post = "/pings", status = 201
