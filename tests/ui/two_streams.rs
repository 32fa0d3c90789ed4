use callspec::{Events, route};

#[route(auth = none)]
async fn watch(_: Events<u8>, _: Events<bool>) -> Result<(), _> { // <-
    Ok(())
}

fn main() {
    let spec = callspec::Spec::new("Shop", "1").route(WatchRoute);
    _ = spec.mount("/v1", (), Default::default()).unwrap();
}

// fix: , _: Events<bool> =>
