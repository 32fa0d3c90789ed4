use callspec::client::Client;
use callspec::{Upload, route};

#[route(auth = none)]
fn attach(scan: Upload) -> Result<u64, _> {
    Ok(scan.len())
}

fn send(client: &Client) {
    _ = client.call(AttachRoute, &()); // <-
}

fn main() {
    _ = send;
}

// fix: AttachRoute, => AttachRoute.with_files(callspec::client::OutgoingFile::bytes("a")),
