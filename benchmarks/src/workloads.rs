//! The types, the work and the bodies that every framework gets. Each rule is written twice, once
//! for schemars and once for garde.

use std::sync::LazyLock;

use axum::body::Bytes;
use garde::Validate;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

pub const TOKEN: &str = "Bearer 0123456789abcdef";

/// With the routes below, these make 50.
pub const FILLER_ROUTES: usize = 43;

#[derive(Clone, Copy)]
pub struct User(pub u64);

pub fn user_of(token: &str) -> Option<User> {
    (token == "0123456789abcdef").then_some(User(42))
}

pub fn user_of_header(header: Option<&[u8]>) -> Option<User> {
    user_of(str::from_utf8(header?).ok()?.strip_prefix("Bearer ")?)
}

#[derive(Serialize, Deserialize, JsonSchema, Validate)]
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

#[derive(Serialize, Deserialize, JsonSchema)]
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

#[derive(Serialize, Deserialize, JsonSchema, Validate)]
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

#[derive(Serialize, Deserialize, JsonSchema, Validate)]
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

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case", deny_unknown_fields)]
pub enum Event {
    Click { x: i32, y: i32, button: Button },
    Key { code: String, shift: Option<bool> },
    Scroll { by: f32 },
    Focus {},
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub enum Button {
    Left,
    Middle,
    Right,
}

/// One request, and the status that every framework must answer it with.
pub struct Workload {
    pub name: &'static str,
    pub path: &'static str,
    pub body: Bytes,
    pub status: u16,
}

fn workload(name: &'static str, path: &'static str, body: impl Serialize, status: u16) -> Workload {
    // Static bytes are cloned without an allocation, like those that a socket has just delivered.
    Workload {
        name,
        path,
        body: Bytes::from_static(serde_json::to_vec(&body).unwrap().leak()),
        status,
    }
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

/// Inputs that differ in kind from the four above, each in a small and a large size.
pub fn varied() -> Vec<Workload> {
    let mut rng = fastrand::Rng::with_seed(5);
    let mut events = |count| -> Vec<Event> {
        let event = |_| match rng.u8(..4) {
            0 => Event::Click { x: rng.i32(..), y: rng.i32(0..2000), button: Button::Middle },
            1 => Event::Key {
                code: format!("Key{}", rng.uppercase()),
                shift: rng.bool().then_some(true),
            },
            2 => Event::Scroll { by: rng.f32() },
            _ => Event::Focus {},
        };
        (0..count).map(event).collect()
    };
    let (few_events, many_events) = (events(4), events(2000));
    let floats: Vec<f64> = (0..5000).map(|_| rng.f64() * 1e3).collect();
    let escapes = vec!["a \"quoted\" line\n\tC:\\path\\to\\file \u{1} é 😀\n"; 2000];
    let long: Vec<String> =
        (0..10).map(|_| (0..20_000).map(|_| rng.alphanumeric()).collect()).collect();
    let mut spoiled = json!(rows(1000));
    spoiled["rows"]
        .as_array_mut()
        .unwrap()
        .iter_mut()
        .step_by(20)
        .for_each(|row| row["quantity"] = Value::from(0));
    vec![
        workload("4 enums", "/v1/events", few_events, 200),
        workload("2,000 enums", "/v1/events", many_events, 200),
        workload("8 floats", "/v1/floats", &floats[..8], 200),
        workload("5,000 floats", "/v1/floats", &floats, 200),
        workload("2 strings with escapes", "/v1/texts", &escapes[..2], 200),
        workload("2,000 strings with escapes", "/v1/texts", &escapes, 200),
        workload("10 strings of 20 KB", "/v1/texts", long, 200),
        workload("large output", "/v1/report", 5000, 200),
        workload("large, with 50 bad rows", "/v1/rows", spoiled, 400),
        workload("internal error", "/v1/fault", 0, 500),
    ]
}
