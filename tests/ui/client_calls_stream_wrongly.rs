use callspec::client::Client;
use callspec::{Events, route};

#[route(auth = none)]
async fn count(events: Events<u8>) -> Result<(), _> {
    Ok(events.send(1).await?)
}

fn send(client: &Client) {
    _ = client.call(CountRoute, &()); // <-
}

fn main() {
    _ = send;
}

// fix: client.call( => client.stream(
