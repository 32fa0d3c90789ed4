use callspec::{group, route};

#[group(auth = none, prefix = "orders")] // <-
mod orders {
    use super::*;

    #[route]
    pub fn list() -> Result<(), _> {
        Ok(())
    }
}

fn main() {
    let _ = callspec::Spec::<()>::new("Shop", "1").routes(orders::routes());
}

// fix: , prefix = "orders" =>
