use callspec::{define_errors, fail, route};

define_errors! {
    pub struct Closed;
    pub struct OutOfStock;
}

#[route(auth = none, errors(Closed))]
async fn buy() -> Result<(), _> {
    fail!(OutOfStock) // <-
}

fn main() {}

// fix: errors(Closed) => errors(Closed, OutOfStock)
