use axum_extra::TypedHeader;
use axum_extra::headers::UserAgent;
use callspec::route;

#[derive(serde::Deserialize, schemars::JsonSchema)]
struct Agent {
    #[serde(rename = "user-agent")]
    name: String,
}

#[route(auth = none)]
async fn hello(_: TypedHeader<UserAgent>) -> Result<(), _> { // <-
    Ok(())
}

fn main() {
    let spec = callspec::Spec::new("Shop", "1").route(HelloRoute);
    _ = spec.mount("/v1", (), Default::default()).unwrap();
}

// fix: TypedHeader<UserAgent> => callspec::Headers<Agent>
