use callspec::route;

#[route]
async fn ping() -> Result<(), _> { // <-
    Ok(())
}

fn main() {
    let _ = callspec::Spec::new("Shop", "1").route(PingRoute).mount("/v1", (), Default::default());
}

// fix: #[route] => #[route(auth = none)]
