use axum::http::request::Parts;
use callspec::{Auth, Authenticate, Failure, route};

#[derive(Clone)]
struct User;

impl Authenticate<()> for User {
    async fn authenticate(_: &str, _: &Parts, _: &()) -> Result<Option<Self>, Failure> {
        Ok(None)
    }
}

type Me = Auth<User>;

#[route(auth = none)]
async fn me(_: Me) -> Result<(), _> { // <-
    Ok(())
}

fn main() {}

// fix: auth = none => auth = User
