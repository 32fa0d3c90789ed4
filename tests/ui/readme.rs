use callspec::{define_errors, fail, route};

define_errors! {
    /// That name is reserved.
    #[error(status = 409)]
    struct NameTaken { name: String }
}

#[derive(serde::Deserialize, schemars::JsonSchema)]
struct Guest {
    #[schemars(length(min = 1, max = 40))]
    name: String,
}

/// Greet a guest
#[route(auth = none)]
async fn greet(input: Guest) -> Result<String, _> {
    if input.name == "admin" {
        fail!(NameTaken { name: input.name }); // <-
    }
    Ok(format!("Hello, {}!", input.name))
}

fn main() {}

// fix: auth = none => auth = none, errors(NameTaken)
