use callspec::{Headers, route};

#[derive(serde::Deserialize)]
struct Tenant {
    tenant: String,
}

#[route(auth = none)]
async fn whose(Headers(it): Headers<Tenant>) -> Result<String, _> { // <-
    Ok(it.tenant)
}

fn main() {
    let spec = callspec::Spec::new("Shop", "1").route(WhoseRoute);
    _ = spec.mount("/v1", (), Default::default()).unwrap();
}

// fix: serde::Deserialize => serde::Deserialize, schemars::JsonSchema
