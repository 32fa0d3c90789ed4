//! Routes as MCP tools. `tests/mcp` has the official clients and conformance scenarios.

mod batches;
mod calls;
mod listing;
mod mirrors;
mod mounting;
mod protocol;
mod whole_call;

use axum::Router;
use axum::http::request::{Builder, Parts};
use callspec::{Auth, Authenticate, Failure, Internalize, Options, Spec};
use callspec::{define_errors, err, fail, group, route};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use support::http::{Answer, request, send};

const NEWEST: &str = "2026-07-28";
const VERSIONS: [&str; 2] = ["2025-11-25", NEWEST];

pub struct User;

impl Authenticate<()> for User {
    async fn authenticate(token: &str, _: &Parts, (): &()) -> Result<Option<Self>, Failure> {
        Ok((token == "good").then_some(Self))
    }
}

define_errors! {
    pub enum BookingError {
        /// There are too few
        /// seats left.
        #[error(status = 409)]
        SoldOut { left: u8 },
        #[error(status = 401)]
        WrongPin,
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Booking {
    #[schemars(range(min = 1))]
    seats: u8,
}

#[group(auth = none)]
mod theatre {
    use super::*;

    /// Book seats
    ///
    /// They are held for an hour.
    #[route(auth = User, errors(BookingError), mcp(destructive = false, idempotent))]
    pub fn book(input: Booking, _: Auth<User>) -> Result<Booking, _> {
        match input.seats {
            2 => fail!(BookingError::SoldOut { left: 1 }),
            3 => fail!(BookingError::WrongPin),
            4 => fail!(err::too_many_requests().retry_after(std::time::Duration::from_secs(7))),
            5 => Err("canary-71").internal()?,
            6 => panic!("canary-72"),
            _ => Ok(input),
        }
    }

    #[route(auth = User, mcp(name = "add_up", read_only))]
    pub fn sum(input: Vec<u128>) -> Result<u128, _> {
        Ok(input.iter().sum())
    }

    #[route(mcp, scope = private)]
    pub fn takings() -> Result<u32, _> {
        Ok(900)
    }

    #[route]
    pub fn close() -> Result<(), _> {
        Ok(())
    }
}

fn theatre(options: Options) -> Router {
    let spec = Spec::new("Theatre", "2.1").description("Plays and seats.");
    spec.routes(theatre::routes()).mount("/v1", (), options).unwrap()
}

/// The headers and the body of a request. `params` are JSON members, each with a comma after it.
fn message(version: &str, method: &str, params: &str) -> (Builder, String) {
    let mut head = request("/v1/mcp").header("mcp-protocol-version", version);
    let mut meta = json!({});
    if version >= NEWEST {
        head = head.header("mcp-method", method);
        meta["io.modelcontextprotocol/protocolVersion"] = version.into();
        meta["io.modelcontextprotocol/clientCapabilities"] = json!({});
    }
    let params = format!(r#"{{{params}"_meta":{meta}}}"#);
    (head, format!(r#"{{"jsonrpc":"2.0","id":1,"method":"{method}","params":{params}}}"#))
}

async fn ask(app: &Router, version: &str, method: &str, params: &str) -> Answer {
    let (head, body) = message(version, method, params);
    send(app, head, body).await
}

fn tool_call(version: &str, tool: &str, arguments: impl ToString) -> (Builder, String) {
    let params = format!(r#""name":"{tool}","arguments":{},"#, arguments.to_string());
    let (head, body) = message(version, "tools/call", &params);
    (head.header("mcp-name", tool), body)
}

/// With a good token.
async fn call(app: &Router, version: &str, tool: &str, arguments: impl ToString) -> Answer {
    let (head, body) = tool_call(version, tool, arguments);
    send(app, head.header("authorization", "Bearer good"), body).await
}

async fn tools(app: &Router) -> Vec<Value> {
    serde_json::from_value(
        ask(app, NEWEST, "tools/list", "").await.json()["result"]["tools"].take(),
    )
    .unwrap()
}

/// The text of a tool's result, and whether that is an error.
#[track_caller]
fn text(answer: &Answer) -> (String, bool) {
    let result = &answer.json()["result"];
    assert_eq!((answer.status, result["content"].as_array().map(Vec::len)), (200, Some(1)));
    let is_error = result["isError"] == true;
    assert_eq!(result.get("structuredContent").is_none(), is_error, "{answer:?}");
    (result["content"][0]["text"].as_str().unwrap().to_owned(), is_error)
}

/// The envelope in what must be a tool's error.
#[track_caller]
fn failure(answer: &Answer) -> Value {
    let (text, is_error) = text(answer);
    assert!(is_error, "{answer:?}");
    serde_json::from_str(&text).unwrap()
}
