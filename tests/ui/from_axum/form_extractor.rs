use axum::Form;
use callspec::route;

#[derive(serde::Deserialize, schemars::JsonSchema)]
struct NewUser {
    email: String,
}

#[route(auth = none)]
async fn register(Form(input): Form<NewUser>) -> Result<String, _> { // <-
    Ok(input.email)
}

fn main() {
    let spec = callspec::Spec::new("Shop", "1").route(RegisterRoute);
    _ = spec.mount("/v1", (), Default::default()).unwrap();
}

// fix: Form(input): Form<NewUser> => input: NewUser
