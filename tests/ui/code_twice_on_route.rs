use callspec::{define_errors, route};

define_errors! {
    pub struct OutOfStock;
    pub enum CartError { Empty, OutOfStock }
}

#[route(auth = none, errors(OutOfStock, CartError))] // <-
async fn buy() -> Result<(), _> {
    Ok(())
}

fn main() {
    let _ = callspec::Spec::new("Shop", "1").route(BuyRoute).mount("/v1", (), Default::default());
}

// fix: errors(OutOfStock, => errors(
