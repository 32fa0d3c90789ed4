//! What to tell someone who writes a route as they would an axum handler.
//!
//! It is all guessed from names, and a type called `Path` may be the user's own. So a guess only picks
//! the words for code that would not have compiled anyway.

use syn::{Pat, PatType, Type};

use super::options::{Auth, Options};
use crate::failure_enum::spelling;
use crate::names::{inside, last_segment};

/// Why a parameter is probably not a guard.
pub enum Suspicion {
    /// It is named like a body or like state, which the usual message covers.
    Named,
    /// `fix` is for the compiler's `on_unimplemented`, where a brace is doubled.
    Advised { problem: String, fix: String },
}

const LIKE_BODY_OR_STATE: [&str; 14] = [
    "args", "body", "command", "data", "dto", "form", "params", "payload", "req", "request", "app",
    "db", "pool", "state",
];

pub fn on_parameter(param: &PatType, options: &Options) -> Option<Suspicion> {
    let name = match &*param.pat {
        Pat::Ident(name) => name.ident.to_string(),
        _ => String::new(),
    };
    let is_named = LIKE_BODY_OR_STATE.contains(&name.trim_start_matches('_'));
    on_guard(&param.ty, options).or(is_named.then_some(Suspicion::Named))
}

pub fn on_guard(ty: &Type, options: &Options) -> Option<Suspicion> {
    let ty = inside(ty, "Option").unwrap_or(ty);
    let name = last_segment(ty)?.ident.to_string();
    if matches!(&options.auth, Some(Auth::User(user)) if spelling(user) == spelling(ty)) {
        let problem = format!("the caller comes as `Auth<{name}>`");
        return Some(Suspicion::Advised {
            problem,
            fix: format!("write `Auth(user): Auth<{name}>`"),
        });
    }
    let fix = match name.as_str() {
        "Path" | "RawPathParams" => {
            "make each parameter a field of `input`, and give the route a path such as `get = \"/orders/{{id}}\"`"
        }
        "Query" => {
            "name its type `input`: with a path such as `get = \"/orders\"`, its fields are the query"
        }
        "TypedHeader" => {
            "take `callspec::Headers<T>`, where `T` has a field for each header; for a credential, set `auth = YourUser`"
        }
        "Multipart" | "Bytes" | "Body" | "RawForm" => {
            "take each file as `scan: callspec::Upload`, and the other fields as `input`; a raw body needs a plain axum handler"
        }
        "Form" => {
            "a route's body is JSON: take it as `input`, or leave an HTML form to a plain axum handler"
        }
        "Request" => {
            "take the body as `input`, and the rest by extractors such as `HeaderMap` or `Uri`"
        }
        "WebSocketUpgrade" => {
            "to stream, take `callspec::Events<T>`; a socket needs a plain axum handler"
        }
        "Headers" => {
            let problem = "this type cannot be read from headers".to_owned();
            let fix =
                "the `T` of `Headers<T>` derives `serde::Deserialize` and `schemars::JsonSchema`";
            return Some(Suspicion::Advised { problem, fix: fix.to_owned() });
        }
        _ => return None,
    };
    let problem = format!("`{name}` would take input that is not in the contract");
    Some(Suspicion::Advised { problem, fix: fix.to_owned() })
}

/// For `Result<T, E>` with an `E` that is not the route's own enum.
pub fn on_error_type(error: &Type) -> String {
    if let Some(domain) = inside(error, "Failure") {
        return format!("write `_` here, and `errors({})` in `#[route]`", spelling(domain));
    }
    let (written, last) = (spelling(error), last_segment(error).map(|it| it.ident.to_string()));
    match last.as_deref() {
        Some("Failure" | "Infallible") => "write `_` here".to_owned(),
        None | Some("StatusCode" | "String" | "Response") => {
            "write `_` here, and fail with a builtin such as `callspec::err::not_found()`"
                .to_owned()
        }
        Some("Box") => "write `_` here, and mark each error with `.internal()?`".to_owned(),
        _ => format!(
            "write `_` here, and list `{written}` in `errors(..)`, with `#[derive(callspec::Errors)]` on it \
             unless it is from `define_errors!`; if it is never the caller's doing, list it in `internal(..)`"
        ),
    }
}

/// For an option of utoipa, or of another framework's attribute.
pub fn on_option(name: &str) -> Option<&'static str> {
    Some(match name {
        "path" | "method" => "a path goes with its method, as in `get = \"/orders/{id}\"`",
        "request_body" | "params" => "remove it, as the parameter called `input` says that",
        "responses" => "remove it, as the output's type and `errors(..)` say that",
        "security" => "write `auth = YourUser`",
        "operation_id" => "write `name = \"getOrder\"`",
        "summary" | "description" => "write a doc comment, whose first line is the summary",
        "layer" | "middleware" => {
            "write `guards(..)` to refuse calls, or `around(..)` to wrap them"
        }
        "state" => "take a parameter such as `State(app): State<App>`",
        _ => return None,
    })
}
