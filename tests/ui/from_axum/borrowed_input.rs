use callspec::route;

#[route(auth = none)]
async fn length(input: &str) -> Result<usize, _> { // <-
    Ok(input.len())
}

fn main() {
    let spec = callspec::Spec::new("Shop", "1").route(LengthRoute);
    _ = spec.mount("/v1", (), Default::default()).unwrap();
}

// fix: &str => String
