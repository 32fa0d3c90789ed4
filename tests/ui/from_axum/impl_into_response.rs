use callspec::route;

#[route(auth = none)]
async fn hello() -> impl axum::response::IntoResponse { // <-
    "hello"
}

fn main() {
    let spec = callspec::Spec::new("Shop", "1").route(HelloRoute);
    _ = spec.mount("/v1", (), Default::default()).unwrap();
}

// fix: impl axum::response::IntoResponse => Result<&'static str, _>
// fix: "hello" => Ok("hello")
