//! One route, with one error of its own.

use callspec::{Options, Spec, define_errors, fail, route};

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
#[route(auth = none, errors(NameTaken))]
async fn greet(input: Guest) -> Result<String, _> {
    if input.name == "admin" {
        fail!(NameTaken { name: input.name });
    }
    Ok(format!("Hello, {}!", input.name))
}

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let api = Spec::new("Hello", "1.0.0").route(GreetRoute).mount("/v1", (), Options::default())?;
    let address = std::env::args().nth(1).unwrap_or("127.0.0.1:3000".into());
    let listener = tokio::net::TcpListener::bind(address).await?;
    println!("http://{}/v1", listener.local_addr()?);
    Ok(axum::serve(listener, api).await?)
}
