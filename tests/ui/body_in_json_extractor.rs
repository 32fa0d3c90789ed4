use axum::Json;
use callspec::route;

#[derive(serde::Deserialize, schemars::JsonSchema)]
struct NewUser {
    email: String,
}

#[route(auth = none)]
async fn register(Json(user): Json<NewUser>) -> Result<String, _> { // <-
    Ok(user.email)
}

fn main() {}

// fix: Json(user): Json<NewUser> => input: NewUser
// fix: user.email => input.email
