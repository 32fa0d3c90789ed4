use axum::http::request::Parts;
use callspec::route;

struct User;

impl callspec::Authenticate<()> for User {
    async fn authenticate(_: &str, _: &Parts, _: &()) -> Result<Option<Self>, callspec::Failure> {
        Ok(Some(User))
    }
}

#[route(auth = "bearer")] // <-
async fn ping() -> Result<(), _> {
    Ok(())
}

fn main() {
    let spec = callspec::Spec::new("Shop", "1").route(PingRoute);
    _ = spec.mount("/v1", (), Default::default()).unwrap();
}

// fix: "bearer" => User
