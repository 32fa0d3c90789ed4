use callspec::route;

#[derive(serde::Serialize)]
struct User;

#[route(auth = none)]
async fn me() -> Result<User, _> { // <-
    Ok(User)
}

fn main() {
    let _ = callspec::Spec::new("Shop", "1").route(MeRoute).mount("/v1", (), Default::default());
}

// fix: serde::Serialize => serde::Serialize, schemars::JsonSchema
