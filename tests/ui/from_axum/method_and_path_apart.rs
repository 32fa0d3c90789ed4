use callspec::route;

#[route(post, path = "/pings", auth = none)] // <-
async fn ping() -> Result<(), _> {
    Ok(())
}

fn main() {
    let spec = callspec::Spec::new("Shop", "1").route(PingRoute);
    _ = spec.mount("/v1", (), Default::default()).unwrap();
}

// fix: post, path = => post =
