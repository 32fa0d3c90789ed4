use callspec::route;

callspec::define_errors! {
    pub struct Taken;
}

#[route(auth = none, errors(Taken))]
async fn claim() -> Result<(), _> {
    Err(Taken) // <-
}

fn main() {
    let spec = callspec::Spec::new("Shop", "1").route(ClaimRoute);
    _ = spec.mount("/v1", (), Default::default()).unwrap();
}

// fix: Err(Taken) => Err(Taken.into())
