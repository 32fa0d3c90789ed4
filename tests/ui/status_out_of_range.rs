use callspec::{define_errors, fail, route};

define_errors! {
    #[error(status = 200)] // <-
    pub struct Closed;
}

#[route(auth = none, errors(Closed))]
async fn buy() -> Result<(), _> {
    fail!(Closed)
}

fn main() {}

// fix: 200 => 409
