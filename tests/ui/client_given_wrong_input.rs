use callspec::client::Client;
use callspec::route;

#[route(auth = none)]
fn double(input: u8) -> Result<u8, _> {
    Ok(2 * input)
}

fn send(client: &Client) {
    _ = client.call(DoubleRoute, &true); // <-
}

fn main() {
    _ = send;
}

// fix: &true => &1
