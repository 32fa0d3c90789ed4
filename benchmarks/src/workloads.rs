//! The types, the work and the bodies that every framework gets. Each rule is written twice, once
//! for schemars and once for garde.

use std::sync::LazyLock;

use axum::body::Bytes;
use garde::Validate;
use reflectapi::{Input, Output};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub const TOKEN: &str = "Bearer 0123456789abcdef";

/// With the routes that are called, these make 50.
pub const FILLER_ROUTES: usize = 40;

#[derive(Clone, Copy)]
pub struct User(pub u64);

pub fn user_of(token: &str) -> Option<User> {
    (token == "0123456789abcdef").then_some(User(42))
}

pub fn user_of_header(header: Option<&[u8]>) -> Option<User> {
    user_of(str::from_utf8(header?).ok()?.strip_prefix("Bearer ")?)
}

#[derive(Serialize, Deserialize, JsonSchema, Validate, Input, Output)]
#[serde(deny_unknown_fields)]
pub struct NewUser {
    #[schemars(email)]
    #[garde(email)]
    pub email: String,
    #[garde(length(min = 1, max = 64))]
    pub display_name: String,
    #[garde(range(min = 13, max = 130))]
    pub age: u8,
}

#[derive(Serialize, Deserialize, JsonSchema, Output)]
pub struct Created {
    pub id: u64,
    pub email: String,
}

/// The error is the email that is taken.
pub fn register(user: User, input: NewUser) -> Result<Created, String> {
    if input.email.starts_with("taken") {
        Err(input.email)
    } else {
        Ok(Created { id: user.0, email: input.email })
    }
}

#[derive(Serialize, Deserialize, JsonSchema, Validate, Input, Output)]
#[serde(deny_unknown_fields)]
#[garde(allow_unvalidated)]
pub struct Row {
    pub id: u64,
    #[garde(length(min = 1, max = 64))]
    pub name: String,
    pub sku: String,
    #[garde(range(min = 1, max = 1000))]
    pub quantity: u32,
    pub price: f64,
    pub active: bool,
}

#[derive(Serialize, Deserialize, JsonSchema, Validate, Input, Output)]
#[serde(deny_unknown_fields)]
pub struct Rows {
    #[garde(dive)]
    pub rows: Vec<Row>,
}

pub fn rows(count: u32) -> Rows {
    let row = |index: u32| Row {
        id: 100_000 + u64::from(index),
        name: format!("Product number {index}"),
        sku: format!("SKU-{index:05}"),
        quantity: index % 900 + 1,
        price: f64::from(index * 7 + 99) / 100.0,
        active: index.is_multiple_of(3),
    };
    Rows { rows: (0..count).map(row).collect() }
}

/// One request, and the status that every framework must answer it with.
pub struct Workload {
    pub name: &'static str,
    pub path: &'static str,
    pub body: Bytes,
    pub status: u16,
}

pub fn workload(
    name: &'static str,
    path: &'static str,
    body: impl Serialize,
    status: u16,
) -> Workload {
    Workload { name, path, body: delivered(serde_json::to_vec(&body).unwrap()), status }
}

/// Static bytes are cloned without an allocation, like those that a socket has just delivered.
pub fn delivered(body: Vec<u8>) -> Bytes {
    Bytes::from_static(body.leak())
}

fn new_user(email: &str, age: u8) -> NewUser {
    NewUser { email: email.to_owned(), display_name: "Augusta Ada King-Noel".to_owned(), age }
}

pub static SMALL: LazyLock<Workload> = LazyLock::new(|| {
    workload("small", "/v1/register", new_user("ada.lovelace@analytical.example.com", 36), 200)
});

pub static LARGE: LazyLock<Workload> =
    LazyLock::new(|| workload("large", "/v1/rows", rows(1000), 200));

pub fn failing() -> [Workload; 2] {
    [
        workload(
            "domain error",
            "/v1/register",
            new_user("taken.byron@analytical.example.com", 36),
            409,
        ),
        workload(
            "invalid",
            "/v1/register",
            new_user("ada.lovelace.analytical.example.com", 7),
            400,
        ),
    ]
}
