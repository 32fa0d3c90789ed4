use axum::extract::State;
use callspec::client::Client;
use callspec::route;

#[route(auth = none)]
fn stock() -> Result<u32, _> {
    Ok(3)
}

#[route(auth = none)]
async fn relay(State(warehouse): State<Client>) -> Result<u32, _> {
    Ok(warehouse.call(StockRoute, &()).await?) // <-
}

fn main() {}

// fix: .await? => .await.map_err(callspec::err::internal)?
