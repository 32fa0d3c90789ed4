use callspec::{define_errors, route};

define_errors! {
    pub struct Closed;
    pub struct OutOfStock;
}

#[route(auth = none)]
async fn buy() -> Result<(), _> {
    Err(OutOfStock)? // <-
}

fn main() {}

// fix: auth = none => auth = none, errors(OutOfStock)
