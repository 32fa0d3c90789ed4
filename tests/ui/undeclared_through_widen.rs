use callspec::{define_errors, fail, route};

define_errors! {
    pub struct Closed;
    pub struct OutOfStock;
}

#[route(auth = none, errors(OutOfStock))]
fn buy() -> Result<(), _> {
    fail!(OutOfStock)
}

#[route(auth = none, errors(Closed))]
fn buy_again() -> Result<(), _> {
    buy().map_err(|failure| failure.widen()) // <-
}

fn main() {}

// fix: errors(Closed) => errors(Closed, OutOfStock)
