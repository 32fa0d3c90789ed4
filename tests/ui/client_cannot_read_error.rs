use callspec::client::Client;
use callspec::{define_errors, route};

define_errors! {
    pub struct Closed { pub reason: &'static str }
}

#[route(auth = none, errors(Closed))]
fn order() -> Result<(), _> {
    Ok(())
}

fn send(client: &Client) {
    _ = client.call(OrderRoute, &()); // <-
}

fn main() {
    _ = send;
}

// fix: &'static str => String
