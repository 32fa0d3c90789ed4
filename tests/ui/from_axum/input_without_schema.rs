use callspec::route;

#[derive(serde::Deserialize)]
struct NewUser {
    email: String,
}

#[route(auth = none)]
async fn register(input: NewUser) -> Result<String, _> { // <-
    Ok(input.email)
}

fn main() {
    let spec = callspec::Spec::new("Shop", "1").route(RegisterRoute);
    _ = spec.mount("/v1", (), Default::default()).unwrap();
}

// fix: serde::Deserialize => serde::Deserialize, schemars::JsonSchema
