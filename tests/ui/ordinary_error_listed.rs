use callspec::{define_errors, route};

define_errors! {
    pub struct Closed;
    pub struct OutOfStock;
}

#[route(auth = none, errors(Closed, std::io::Error))] // <-
async fn motd() -> Result<String, _> {
    Ok(std::fs::read_to_string("motd")?)
}

fn main() {
    let _ = callspec::Spec::new("Shop", "1").route(MotdRoute).mount("/v1", (), Default::default());
}

// fix: , std::io::Error) => ), internal(std::io::Error)
