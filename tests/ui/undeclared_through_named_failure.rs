use callspec::{define_errors, route};

define_errors! {
    pub struct Closed;
    pub struct OutOfStock;
    pub type CheckoutFailure = Closed | OutOfStock;
}

fn checkout() -> Result<(), CheckoutFailure> {
    Ok(())
}

#[route(auth = none, errors(Closed))]
async fn buy() -> Result<(), _> {
    checkout()?; // <-
    Ok(())
}

fn main() {}

// fix: errors(Closed) => errors(CheckoutFailure)
