use callspec::{Failure, define_errors, route};

define_errors! {
    pub struct Closed;
    pub struct OutOfStock;
}

fn reserve() -> Result<(), Failure<OutOfStock>> {
    Ok(())
}

#[route(auth = none, errors(Closed))]
async fn buy() -> Result<(), _> {
    reserve()?; // <-
    Ok(())
}

fn main() {}

// fix: errors(Closed) => errors(Closed, OutOfStock)
