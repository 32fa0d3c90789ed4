use callspec::{fail, route};

callspec::define_errors! {
    pub struct Taken;
}

#[route(auth = none)]
async fn claim() -> Result<u32, callspec::Failure<Taken>> { // <-
    fail!(Taken)
}

fn main() {
    let spec = callspec::Spec::new("Shop", "1").route(ClaimRoute);
    _ = spec.mount("/v1", (), Default::default()).unwrap();
}

// fix: callspec::Failure<Taken>> => _>
// fix: auth = none => auth = none, errors(Taken)
