use callspec::route;

callspec::define_errors! {
    pub struct Closed;
    pub enum CartError { Empty, Closed }
    pub type Checkout = CartError;
}

#[route(auth = none, errors(Closed, Checkout))] // <-
async fn buy() -> Result<(), _> {
    Ok(())
}

fn main() {
    let spec = callspec::Spec::new("Shop", "1").route(BuyRoute);
    _ = spec.mount("/v1", (), Default::default()).unwrap();
}

// fix: pub struct Closed => #[error(code = "SHOP_CLOSED")] pub struct Closed
