use callspec::{define_errors, fail, route};

define_errors! {
    pub struct UserExists { pub email: String }
}

#[route(auth = none, errors(UserExists))]
async fn register() -> Result<(), _> {
    fail!(UserExists) // <-
}

fn main() {}

// fix: fail!(UserExists) => fail!(UserExists { email: String::new() })
