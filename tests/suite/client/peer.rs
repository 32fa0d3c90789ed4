//! The replies of a server on callspec for TypeScript.

use callspec::client::{CallError, Client, FailureEnum, contract};
use callspec::{Failure, define_errors};
use serde_json::{Value, json};
use support::signup::scripted;

#[derive(serde::Serialize, serde::Deserialize)]
struct Note {
    id: String,
}

define_errors! {
    #[error(code = "CONFLICT", status = 409, remote)]
    struct Held { holder: String }
    type RenameFailure = Held;
}

struct ForgetRoute;
struct RenameRoute;

contract! { ForgetRoute = "forget", input(Note), output(Value), failure(Failure) }
contract! { RenameRoute = "rename", input(Note), output(Note), failure(RenameFailure), errors(Held) }

fn plain(result: Result<impl serde::Serialize, CallError<impl FailureEnum>>) -> Value {
    result.map_or_else(|error| json!({ "code": error.code() }), |value| json!({ "value": value }))
}

#[tokio::test]
async fn every_vector_gives_its_result() {
    let vectors: Value = include_str!("../../vectors/peer-results.json").parse().unwrap();
    let cases = vectors["cases"].as_array().unwrap();
    assert!(cases.len() >= 7);
    for case in cases {
        let status = case["status"].to_string().parse().unwrap();
        let address = scripted(vec![(status, case["body"].as_str().unwrap().into())]).await;
        let (client, note) = (Client::new(format!("http://{address}/0")), Note { id: "n1".into() });
        let result = if case["route"] == "forget" {
            plain(client.unwrap().call(ForgetRoute, &note).await)
        } else {
            match client.unwrap().call(RenameRoute, &note).await {
                Err(CallError::Route(RenameFailure::Held(held), _)) => {
                    json!({ "code": "CONFLICT", "data": { "holder": held.holder } })
                }
                other => plain(other),
            }
        };
        assert_eq!(result, case["expect"], "{}", case["name"]);
    }
}
