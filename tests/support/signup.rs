//! The route of `vectors/signup.callspec.json`, and a server that answers it from a script.

#![allow(missing_docs)]

use std::net::SocketAddr;
use std::sync::Arc;

use axum::Router;
use axum::extract::Path;
use axum::http::StatusCode;
use axum::routing::post;
use callspec::{define_errors, fail, route};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct NewUser {
    #[schemars(email)]
    pub email: String,
}

#[derive(Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Registered {
    pub user_id: String,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Quota {
    pub limit: u64,
}

define_errors! {
    #[error(status = 409)]
    pub struct UserExists { pub email: String }

    pub enum SignupError {
        SignupClosed,
        #[error(status = 402)]
        QuotaReached(Option<Quota>),
    }
}

/// Refuses `taken@example.com`
#[route(auth = none, errors(UserExists, SignupError))]
pub fn register(input: NewUser) -> Result<Registered, _> {
    if input.email == "taken@example.com" {
        fail!(UserExists { email: input.email });
    }
    Ok(Registered { user_id: "u1".to_owned() })
}

pub fn user(name: &str) -> NewUser {
    NewUser { email: format!("{name}@example.com") }
}

/// Answers any route under `/{index}` with that status and body, and the header `x-via: script`.
pub async fn scripted(replies: Vec<(u16, Vec<u8>)>) -> SocketAddr {
    let replies = Arc::new(replies);
    let answer = async move |Path((index, _route)): Path<(usize, String)>, _input: String| {
        let (status, body) = replies[index].clone();
        let headers = [("x-via", "script"), ("location", "/0/register")];
        (StatusCode::from_u16(status).expect("a status"), headers, body)
    };
    crate::http::serve(Router::new().route("/{index}/{route}", post(answer))).await
}
