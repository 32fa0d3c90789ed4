use callspec::route;

#[derive(Debug)]
pub struct Quota;

callspec::define_errors! {
    pub struct OverQuota { pub quota: Quota } // <-
}

#[route(auth = none, errors(OverQuota))]
async fn open() -> Result<(), _> {
    Ok(())
}

fn main() {
    let spec = callspec::Spec::new("Shop", "1").route(OpenRoute);
    _ = spec.mount("/v1", (), Default::default()).unwrap();
}

// fix: derive(Debug) => derive(Debug, serde::Serialize, schemars::JsonSchema)
