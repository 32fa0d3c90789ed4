use callspec::{define_errors, fail, route};

define_errors! {
    pub struct Closed;
    pub struct OutOfStock;
}

#[route(auth = none, erors(Closed))] // <-
fn buy() -> Result<(), _> {
    fail!(Closed)
}

fn main() {
    let _ = callspec::Spec::new("Shop", "1").route(BuyRoute).mount("/v1", (), Default::default());
    assert!(matches!(buy(), Err(BuyFailure::Closed(_))));
}

// fix: erors => errors
