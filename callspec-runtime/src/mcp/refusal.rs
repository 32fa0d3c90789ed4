//! The errors of the protocol, as opposed to the failures of a tool.

use http::StatusCode;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use crate::code;
use crate::failure::Envelope;

/// A refusal repeats at most this many characters of what it was sent.
const MAX_EXCERPT: usize = 256;

pub(super) struct Refusal {
    status: StatusCode,
    /// The builtin under which it is logged.
    code: &'static str,
    /// The `error` of the JSON-RPC response.
    error: Value,
}

impl Refusal {
    fn new(number: i32, message: &str) -> Self {
        let error = json!({ "code": number, "message": message });
        Self { status: StatusCode::BAD_REQUEST, code: code::VALIDATION_ERROR, error }
    }

    pub(super) fn not_json(why: &str) -> Self {
        Self::new(-32700, &format!("the body is not JSON: {why}"))
    }

    pub(super) fn invalid_request(message: &str) -> Self {
        Self::new(-32600, message)
    }

    pub(super) fn invalid_params(message: &str) -> Self {
        Self::new(-32602, message)
    }

    pub(super) fn header_mismatch(message: &str) -> Self {
        Self::new(-32020, message)
    }

    pub(super) fn unsupported_version(requested: &str, supported: &Value) -> Self {
        let mut refusal = Self::new(-32022, "Unsupported protocol version");
        refusal.error["data"] = json!({ "requested": excerpt(requested), "supported": supported });
        refusal
    }

    pub(super) fn unknown_tool(name: &str) -> Self {
        let refusal = Self::invalid_params(&format!("Unknown tool: {}", excerpt(name)));
        Self { status: StatusCode::OK, code: code::ROUTE_NOT_FOUND, ..refusal }
    }

    pub(super) fn unknown_method(method: &str, status: StatusCode) -> Self {
        let refusal = Self::new(-32601, &format!("Method not found: {}", excerpt(method)));
        Self { status, code: code::ROUTE_NOT_FOUND, ..refusal }
    }

    pub(super) fn reply(self, id: Option<&RawValue>) -> Envelope {
        let id = id.map(|id| format!(r#""id":{id},"#)).unwrap_or_default();
        let body = format!(r#"{{"jsonrpc":"2.0",{id}"error":{}}}"#, self.error).into_bytes();
        Envelope { status: self.status, code: Some(self.code), body, retry_after: None }
    }
}

pub(super) fn excerpt(text: &str) -> &str {
    text.char_indices().nth(MAX_EXCERPT).map_or(text, |(end, _)| &text[..end])
}
