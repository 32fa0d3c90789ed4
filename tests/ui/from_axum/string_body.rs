use callspec::route;

#[route(auth = none)]
async fn echo(text: String) -> Result<String, _> { // <-
    Ok(text)
}

fn main() {
    let spec = callspec::Spec::new("Shop", "1").route(EchoRoute);
    _ = spec.mount("/v1", (), Default::default()).unwrap();
}

// fix: text: => input:
// fix: Ok(text) => Ok(input)
