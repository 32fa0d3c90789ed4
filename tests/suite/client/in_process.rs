//! The test client.

use std::net::SocketAddr;

use axum::Router;
use axum::extract::connect_info::{ConnectInfo, MockConnectInfo};
use axum::http::request::Parts;
use callspec::client::{CallError, TestClient};
use callspec::{Auth, Authenticate, Failure, Options, Spec, define_errors, fail, group};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize, Serializer};
use serde_json::json;
use support::signup::{RegisterFailure, RegisterRoute, user};

fn as_text<S: Serializer>(cents: &u64, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(cents)
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
struct Price {
    #[serde(serialize_with = "as_text")]
    cents: u64,
}

/// Only ever sent.
#[derive(Serialize, JsonSchema)]
struct Label {
    #[schemars(length(max = 3))]
    text: String,
}

define_errors! {
    enum Payment {
        TooDear { prices: Vec<Price> },
    }
}

struct Caller(String);

impl Authenticate<()> for Caller {
    async fn authenticate(token: &str, _: &Parts, (): &()) -> Result<Option<Self>, Failure> {
        Ok(Some(Self(token.to_owned())))
    }
}

#[group(auth = none, scope = private)]
mod routes {
    use super::*;

    #[callspec::route]
    pub(super) fn price() -> Result<Price, _> {
        Ok(Price { cents: 5 })
    }

    #[callspec::route(errors(Payment))]
    pub(super) fn pay() -> Result<(), _> {
        fail!(Payment::TooDear { prices: vec![Price { cents: 5 }] })
    }

    #[callspec::route]
    pub(super) fn label(input: String) -> Result<Label, _> {
        Ok(Label { text: input })
    }

    #[callspec::route(auth = Caller)]
    pub(super) fn whoami(
        Auth(Caller(name)): Auth<Caller>,
        ConnectInfo(peer): ConnectInfo<SocketAddr>,
    ) -> Result<String, _> {
        Ok(format!("{name} at {}", peer.ip()))
    }
}

fn app() -> Router {
    let spec = Spec::new("Test", "1").route(RegisterRoute).routes(routes::routes());
    spec.mount("/v1", (), Options::default().docs(false)).unwrap()
}

fn client() -> TestClient {
    TestClient::new(app(), "/v1")
}

#[tokio::test]
async fn it_makes_the_same_calls_with_no_socket() {
    let client = TestClient::new(Router::new().nest("/shop", app()), "shop/v1/");
    let spawned = tokio::spawn(client.call(RegisterRoute, &user("ada")));
    assert_eq!(spawned.await.unwrap().unwrap().user_id, "u1");
    let error = client.call(RegisterRoute, &user("taken")).await.unwrap_err();
    assert!(matches!(error, CallError::Route(RegisterFailure::UserExists(_), _)), "{error:?}");
}

#[tokio::test]
async fn it_says_where_an_output_breaks_its_schema() {
    let error = client().call(routes::PriceRoute, &()).await.unwrap_err();
    assert_eq!(
        error.to_string(),
        "UNKNOWN_ERROR: status 200, but the output breaks its schema: `cents` must be a whole number"
    );
}

#[tokio::test]
async fn it_says_where_error_data_breaks_its_schema() {
    let error = client().call(routes::PayRoute, &()).await.unwrap_err();
    assert!(error.to_string().contains("the data of TOO_DEAR breaks its schema"), "{error}");
    let CallError::Unknown(response) = error else { panic!("{error:?}") };
    assert_eq!(
        json!(response.differences()),
        json!({ "prices.0.cents": "must be a whole number" })
    );
}

#[tokio::test]
async fn json_can_be_sent_and_received_and_is_checked_too() {
    let call = |input| client().call_json(routes::LabelRoute, &input);
    assert_eq!(call(json!("tea")).await.unwrap(), json!({ "text": "tea" }));
    assert_eq!(call(json!(7)).await.unwrap_err().code(), "VALIDATION_ERROR");
    let error = call(json!("coffee")).await.unwrap_err();
    assert!(error.to_string().ends_with("`text` must be at most 3 characters"), "{error}");
}

#[tokio::test]
async fn a_route_sees_the_token_and_the_peer() {
    let whoami = |client: TestClient| client.with_token("ada").call(routes::WhoamiRoute, &());
    let peer = |last: u8| SocketAddr::from(([192, 0, 2, last], 80));
    let mocked = TestClient::new(app().layer(MockConnectInfo(peer(1))), "/v1");
    assert_eq!(client().call(routes::WhoamiRoute, &()).await.unwrap_err().code(), "UNAUTHORIZED");
    assert_eq!(whoami(client()).await.unwrap(), "ada at 127.0.0.1");
    assert_eq!(whoami(mocked.clone()).await.unwrap(), "ada at 192.0.2.1");
    assert_eq!(whoami(mocked.with_peer(peer(2))).await.unwrap(), "ada at 192.0.2.2");
}

#[tokio::test]
async fn an_input_that_is_a_unit_is_sent_as_one() {
    type Nothing = ();

    #[callspec::route(auth = none)]
    fn ping(_input: Nothing) -> Result<u8, _> {
        Ok(1)
    }

    let app = Spec::new("Test", "1").route(PingRoute).mount("/v1", (), Options::default());
    assert_eq!(TestClient::new(app.unwrap(), "/v1").call(PingRoute, &()).await.unwrap(), 1);
}
