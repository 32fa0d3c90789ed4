//! All of a call beside its JSON: schemes, headers, wrappers, paths, streams, files and hang-ups.

mod abandoned;
mod bodies;
mod downloads;
mod hang_ups;
mod headers;
mod merging;
mod rest;
mod rest_property;
mod schemes;
mod streams;
mod traces;
mod uploads;
mod wrappers;

use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::Router;
use axum::http::request::Builder;
use callspec::Options;
use serde_json::{Value, json};
use support::http::{request, send};
use support::office::{self, Office};

fn office_with(options: Options) -> Router {
    office::spec().mount("/v1", Office::default(), options).unwrap()
}

fn office() -> Router {
    office_with(Options::default())
}

/// A JSON call with a good token.
fn as_ann(route: &str) -> Builder {
    request(&format!("/v1/{route}")).header("authorization", "Bearer ann")
}

fn tool_message(name: &str, arguments: &Value) -> String {
    let params = json!({ "name": name, "arguments": arguments });
    json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params }).to_string()
}

/// What HTTP would have sent as its body. `request` goes to the MCP endpoint.
async fn call_tool(app: &Router, request: Builder, name: &str, arguments: Value) -> Value {
    let answer = send(app, request, tool_message(name, &arguments)).await.json();
    serde_json::from_str(answer["result"]["content"][0]["text"].as_str().unwrap()).unwrap()
}

/// What a test's server has done, in order.
#[derive(Clone, Default)]
pub struct Journal(Arc<Mutex<Vec<String>>>);

impl Journal {
    fn note(&self, entry: impl ToString) {
        self.0.lock().unwrap().push(entry.to_string());
    }

    fn all(&self) -> Vec<String> {
        self.0.lock().unwrap().clone()
    }

    fn count(&self, entry: &str) -> usize {
        self.0.lock().unwrap().iter().filter(|noted| *noted == entry).count()
    }

    /// Notes the outcome of each call, with its code.
    fn options(&self) -> Options {
        let journal = self.clone();
        Options::default().on_call(move |call| {
            journal.note(format!("{} {}", call.outcome.as_str(), call.code.unwrap_or("-")));
        })
    }

    async fn wait_for(&self, entry: &str, times: usize) {
        until(|| self.count(entry) >= times).await;
    }
}

async fn until(holds: impl Fn() -> bool) {
    let waiting = async {
        while !holds() {
            tokio::time::sleep(Duration::from_millis(1)).await;
        }
    };
    tokio::time::timeout(Duration::from_secs(60), waiting).await.expect("it comes to hold");
}

/// Starts a request, and lets it run until it has to wait. Dropping the result is a hang-up.
fn begin(app: &Router, request: Builder, body: &str) -> impl Future + use<> {
    let request = request.body(axum::body::Body::from(body.to_owned())).unwrap();
    let mut call = Box::pin(tower::ServiceExt::oneshot(app.clone(), request));
    assert!(futures_util::FutureExt::now_or_never(&mut call).is_none());
    call
}
