use callspec::{fail, route};

#[route(auth = none)]
async fn find() -> Result<(), _> {
    fail!("no such order") // <-
}

fn main() {
    let spec = callspec::Spec::new("Shop", "1").route(FindRoute);
    _ = spec.mount("/v1", (), Default::default()).unwrap();
}

// fix: "no such order" => callspec::err::not_found().message("no such order")
