use callspec::{define_errors, route};

define_errors! {
    pub struct Closed;
    pub struct OutOfStock;
}

#[route(auth = none, errors(Closed, Closed))] // <-
async fn buy() -> Result<(), _> {
    Ok(())
}

fn main() {}

// fix: Closed, Closed => Closed
