use callspec::route;

#[derive(serde::Deserialize, schemars::JsonSchema)]
struct ById {
    id: u32,
}

#[route(auth = none, get = "/orders/:id")] // <-
async fn get_order(input: ById) -> Result<u32, _> {
    Ok(input.id)
}

fn main() {
    let spec = callspec::Spec::new("Shop", "1").route(GetOrderRoute);
    _ = spec.mount("/v1", (), Default::default()).unwrap();
}

// fix: :id" => {id}"
