//! Cookies, headers, wrappers, REST paths, events and uploads: what both frameworks get.

pub mod axum;
pub mod callspec;

use std::sync::atomic::{AtomicU64, Ordering};

use garde::Validate;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::workloads::User;

#[derive(Deserialize, JsonSchema)]
pub struct ProjectId {
    pub id: u64,
}

#[derive(Serialize, Deserialize, JsonSchema, Validate)]
#[garde(allow_unvalidated)]
pub struct Filter {
    #[garde(length(max = 64))]
    pub text: String,
    #[garde(range(min = 1, max = 100))]
    pub limit: u32,
    pub closed: Option<bool>,
}

#[derive(Serialize, JsonSchema)]
pub struct Found {
    pub project: u64,
    pub filter: Filter,
}

#[derive(Serialize, JsonSchema)]
pub struct Token {
    pub index: u32,
    pub text: &'static str,
}

pub fn token(index: u32) -> Token {
    Token { index, text: "lorem" }
}

/// The work of the wrapper: it needs the caller before the call, and its outcome after.
pub fn audit(user: User, succeeded: bool) {
    static AUDITED: AtomicU64 = AtomicU64::new(0);
    AUDITED.fetch_add(user.0 + u64::from(succeeded), Ordering::Relaxed);
}

/// Where an upload is kept.
pub fn destination() -> std::path::PathBuf {
    std::env::temp_dir().join(format!("callspec-benchmark-{}", std::process::id()))
}
