//! Making the same calls of `register` from Rust and from TypeScript.

use std::io::{Seek, Write};
use std::process::Command;
use std::time::Duration;

use callspec::client::Client;
use serde::Serialize;
use support::signup::{NewUser, RegisterRoute};

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Call {
    pub base_url: String,
    pub email: String,
    /// When the caller gives up: by a timeout in Rust, and by an abort signal in TypeScript.
    pub patience_ms: u64,
}

impl Call {
    pub fn to(base_url: String) -> Self {
        Self { base_url, email: "ada@example.com".to_owned(), patience_ms: 60_000 }
    }
}

/// A code and its status, or `ok` and 200.
pub type Outcome = (String, u16);

pub async fn from_rust(calls: &[Call]) -> Vec<Outcome> {
    // Setting reqwest up is slow, so its pool is shared.
    let http = reqwest::Client::builder().redirect(reqwest::redirect::Policy::none());
    let http = http.build().unwrap();
    let mut outcomes = Vec::new();
    for Call { base_url, email, patience_ms } in calls {
        let client = Client::from_reqwest(base_url, http.clone()).unwrap();
        let client = client.with_timeout(Duration::from_millis(*patience_ms));
        outcomes.push(match client.call(RegisterRoute, &NewUser { email: email.clone() }).await {
            Ok(_) => ("ok".to_owned(), 200),
            Err(error) => (error.code().to_owned(), error.status()),
        });
    }
    outcomes
}

pub async fn from_typescript(calls: &[Call]) -> Vec<Outcome> {
    let mut input = tempfile::tempfile().unwrap();
    input.write_all(&serde_json::to_vec(calls).unwrap()).and_then(|()| input.rewind()).unwrap();
    let mut node = Command::new("node");
    node.args(["--import", "tsx", "support/caller.ts"]).current_dir("typescript").stdin(input);
    let output = tokio::task::spawn_blocking(move || node.output()).await.unwrap();
    let output = output.expect("this test needs Node");
    assert!(
        output.status.success(),
        "Node failed. Were `cargo build -p callspec-cli` and `npm ci` run?\n{}",
        String::from_utf8_lossy(&output.stderr)
    );
    serde_json::from_slice(&output.stdout).unwrap()
}
