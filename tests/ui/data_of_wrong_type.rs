use callspec::{define_errors, fail, route};

define_errors! {
    pub struct UserExists { pub email: String }
}

#[route(auth = none, errors(UserExists))]
async fn register() -> Result<(), _> {
    fail!(UserExists { email: 7 }) // <-
}

fn main() {}

// fix: 7 => 7.to_string()
