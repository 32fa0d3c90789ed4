use callspec::route;

#[route(auth = none)]
fn ping() -> Result<(), _> {
    Ok(())
}

fn main() {
    let _ = callspec::Spec::new("Shop", "1").route(ping).mount("/v1", (), Default::default()); // <-
}

// fix: .route(ping) => .route(PingRoute)
