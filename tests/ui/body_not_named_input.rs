use callspec::route;

#[derive(serde::Deserialize, schemars::JsonSchema)]
struct NewUser {
    email: String,
}

#[route(auth = none)]
async fn register(user: NewUser) -> Result<String, _> { // <-
    Ok(user.email)
}

fn main() {
    let _ = callspec::Spec::new("Shop", "1").route(RegisterRoute).mount("/v1", (), Default::default());
}

// fix: user: => input:
// fix: user.email => input.email
