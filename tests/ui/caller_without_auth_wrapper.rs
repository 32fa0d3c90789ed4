use axum::http::request::Parts;
use callspec::route;

struct User;

impl callspec::Authenticate<()> for User {
    async fn authenticate(_: &str, _: &Parts, _: &()) -> Result<Option<Self>, callspec::Failure> {
        Ok(Some(User))
    }
}

#[route(auth = User)]
async fn me(_user: User) -> Result<(), _> { // <-
    Ok(())
}

fn main() {
    let spec = callspec::Spec::new("Shop", "1").route(MeRoute);
    _ = spec.mount("/v1", (), Default::default()).unwrap();
}

// fix: _user: User => callspec::Auth(_user): callspec::Auth<User>
