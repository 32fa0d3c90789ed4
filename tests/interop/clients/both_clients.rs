//! Making the same calls of `register` from each client.

use std::io::{Seek, Write};
use std::process::Command;
use std::time::Duration;

use callspec::client::{CallError, Client, FailureEnum};
use serde::Serialize;
use support::signup::{NewUser, RegisterRoute};

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Call {
    pub base_url: String,
    pub email: String,
    /// When the caller gives up: by an abort signal in TypeScript, and otherwise by a timeout.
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
    in_rust(calls, |client, email| client.call(RegisterRoute, &NewUser { email })).await
}

pub async fn from_generated_rust(calls: &[Call]) -> Vec<Outcome> {
    use crate::generated::modules::signup::{RegisterInput, RegisterRoute};

    in_rust(calls, |client, email| client.call(RegisterRoute, &RegisterInput { email })).await
}

async fn in_rust<T, F: FailureEnum, Called: Future<Output = Result<T, CallError<F>>>>(
    calls: &[Call],
    register: impl Fn(&Client, String) -> Called,
) -> Vec<Outcome> {
    // Setting reqwest up is slow, so its pool is shared.
    let http = reqwest::Client::builder().redirect(reqwest::redirect::Policy::none());
    let http = http.build().unwrap();
    let mut outcomes = Vec::new();
    for Call { base_url, email, patience_ms } in calls {
        let client = Client::from_reqwest(base_url, http.clone()).unwrap();
        let client = client.with_timeout(Duration::from_millis(*patience_ms));
        outcomes.push(match register(&client, email.clone()).await {
            Ok(_) => ("ok".to_owned(), 200),
            Err(error) => (error.code().to_owned(), error.status()),
        });
    }
    outcomes
}

pub async fn from_typescript(calls: &[Call]) -> Vec<Outcome> {
    let mut node = Command::new("node");
    node.args(["--import", "tsx", "support/caller.ts"]).current_dir("typescript");
    in_program(calls, node, "npm ci").await
}

pub async fn from_python(calls: &[Call]) -> Vec<Outcome> {
    let mut python = Command::new("python/.venv/bin/python");
    python.arg("python/caller.py");
    in_program(calls, python, "tests/python/install").await
}

/// The program reads the calls on standard input, and prints their outcomes.
async fn in_program(calls: &[Call], mut program: Command, setup: &str) -> Vec<Outcome> {
    let mut input = tempfile::tempfile().unwrap();
    input.write_all(&serde_json::to_vec(calls).unwrap()).and_then(|()| input.rewind()).unwrap();
    let output = tokio::task::spawn_blocking(move || program.stdin(input).output()).await.unwrap();
    let advice = format!("Were `cargo build -p callspec-cli` and `{setup}` run?");
    let output = output.expect(&advice);
    assert!(output.status.success(), "{advice}\n{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}
