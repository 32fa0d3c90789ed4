use callspec::route;

#[derive(Clone)]
struct App(u32);

#[route(auth = none)]
async fn count(app: App) -> Result<u32, _> { // <-
    Ok(app.0)
}

fn main() {
    let spec = callspec::Spec::new("Shop", "1").route(CountRoute);
    _ = spec.mount("/v1", App(1), Default::default()).unwrap();
}

// fix: app: App => axum::extract::State(app): axum::extract::State<App>
