use callspec::client::Client;
use callspec::{Download, route};

#[route(auth = none)]
fn export() -> Result<Download, _> {
    Ok(Download::bytes("a,b"))
}

fn send(client: &Client) {
    _ = client.call(ExportRoute, &()); // <-
}

fn main() {
    _ = send;
}

// fix: client.call( => client.download(
