use callspec::route;

#[route(auth = none)]
async fn ping() { // <-
    println!("ping");
}

fn main() {
    let spec = callspec::Spec::new("Shop", "1").route(PingRoute);
    _ = spec.mount("/v1", (), Default::default()).unwrap();
}

// fix: ping() => ping() -> Result<(), _>
// fix: "ping"); => "ping"); Ok(())
