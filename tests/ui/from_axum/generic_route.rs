use callspec::route;

#[route(auth = none)]
async fn echo<T>(input: T) -> Result<T, _> { // <-
    Ok(input)
}

fn main() {
    let spec = callspec::Spec::new("Shop", "1").route(EchoRoute);
    _ = spec.mount("/v1", (), Default::default()).unwrap();
}

// fix: <T>(input: T) -> Result<T, => (input: u8) -> Result<u8,
