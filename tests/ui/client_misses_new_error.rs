use callspec::client::{CallError, Client};
use callspec::{define_errors, route};

define_errors! {
    pub enum PayError { CardDeclined, CardExpired }
}

#[route(auth = none, errors(PayError))]
fn pay() -> Result<(), _> {
    Ok(())
}

async fn advice(client: &Client) -> &'static str {
    use PayFailure::*;
    let Err(error) = client.call(PayRoute, &()).await else { return "paid" };
    match error { // <-
        CallError::Route(PayError(crate::PayError::CardDeclined), _) => "try another card",
        CallError::Route(ValidationError(_) | Unauthorized(_) | Forbidden(_) | NotFound(_), _) => "no",
        CallError::Route(RouteNotFound(_) | Conflict(_) | Internal(_), _) => "call us",
        CallError::Route(TooManyRequests(_) | ServiceUnavailable(_), _) => "wait",
        CallError::Unknown(_) | CallError::Network(_) => "try again",
    }
}

fn main() {
    _ = advice;
}

// fix: crate::PayError::CardDeclined => _
