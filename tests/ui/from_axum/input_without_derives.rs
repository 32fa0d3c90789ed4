use callspec::route;

#[derive(Debug)]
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

// fix: Debug => serde::Deserialize, schemars::JsonSchema
