use callspec::{Events, route};

#[derive(serde::Serialize)]
struct Tick;

#[route(auth = none)]
async fn watch(events: Events<Tick>) -> Result<(), _> { // <-
    Ok(events.send(Tick).await?)
}

fn main() {
    let spec = callspec::Spec::new("Shop", "1").route(WatchRoute);
    _ = spec.mount("/v1", (), Default::default()).unwrap();
}

// fix: serde::Serialize => serde::Serialize, schemars::JsonSchema
