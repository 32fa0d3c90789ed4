use callspec::{define_errors, route};

define_errors! {
    pub struct Closed;
    pub struct OutOfStock;
}

fn reserve() -> Result<(), OutOfStock> {
    Err(OutOfStock)
}

#[route(auth = none, errors(Closed))]
async fn buy() -> Result<(), _> {
    reserve()?; // <-
    Ok(())
}

fn main() {
    let _ = callspec::Spec::new("Shop", "1").route(BuyRoute).mount("/v1", (), Default::default());
}

// fix: errors(Closed) => errors(Closed, OutOfStock)
