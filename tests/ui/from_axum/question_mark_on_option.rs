use callspec::route;

#[route(auth = none)]
async fn find(input: Option<u32>) -> Result<u32, _> {
    Ok(input?) // <-
}

fn main() {
    let spec = callspec::Spec::new("Shop", "1").route(FindRoute);
    _ = spec.mount("/v1", (), Default::default()).unwrap();
}

// fix: input? => input.ok_or(callspec::err::not_found())?
