use callspec::{define_errors, fail, group, route};

define_errors! {
    pub struct Closed;
    pub struct OutOfStock;
}

#[group(auth = none, errors(Closed))]
mod orders {
    use super::*;

    #[route(errors(OutOfStock))]
    pub async fn buy() -> Result<(), _> {
        fail!(OutOfStock)
    }

    #[route]
    pub async fn cancel() -> Result<(), _> {
        fail!(OutOfStock) // <-
    }
}

fn main() {}

// fix: #[route] => #[route(errors(OutOfStock))]
