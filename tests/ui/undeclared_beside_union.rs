use callspec::route;

callspec::define_errors! {
    pub struct Closed;
    pub struct OutOfStock;
    pub type Checkout = OutOfStock;
}

#[route(auth = none, errors(Checkout))]
async fn buy() -> Result<(), _> {
    Err(Closed)? // <-
}

fn main() {
    let spec = callspec::Spec::new("Shop", "1").route(BuyRoute);
    _ = spec.mount("/v1", (), Default::default()).unwrap();
}

// fix: errors(Checkout) => errors(Checkout, Closed)
