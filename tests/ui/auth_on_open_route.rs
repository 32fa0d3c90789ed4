use axum::http::request::Parts;
use callspec::{Auth, route};

struct User;

impl callspec::Authenticate<()> for User {
    async fn authenticate(_: &str, _: &Parts, _: &()) -> Result<Option<Self>, callspec::Failure> {
        Ok(Some(User))
    }
}

#[route(auth = none)]
async fn me(Auth(user): Auth<User>) -> Result<(), _> { // <-
    Ok(())
}

fn main() {
    let _ = callspec::Spec::new("Shop", "1").route(MeRoute).mount("/v1", (), Default::default());
}

// fix: auth = none => auth = User
