use callspec::route;

#[route(auth = none)]
async fn count() -> u32 { // <-
    7
}

fn main() {
    let spec = callspec::Spec::new("Shop", "1").route(CountRoute);
    _ = spec.mount("/v1", (), Default::default()).unwrap();
}

// fix: -> u32 => -> Result<u32, _>
// fix: 7 => Ok(7)
