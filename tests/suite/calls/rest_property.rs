//! A REST call and the POST of the same input give the same value, or the same field errors.

use axum::http::Request;
use callspec::{IntString, Options, Spec, route};
use fastrand::Rng;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use support::http::{post, send};

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Query {
    id: u64,
    #[schemars(length(max = 6))]
    file_name: String,
    ratio: Option<f64>,
    exact: bool,
    order: Option<Order>,
    big: Option<IntString<i64>>,
    owner: Option<uuid::Uuid>,
    #[schemars(length(max = 2), inner(range(min = 0)))]
    sizes: Vec<i8>,
    #[serde(default)]
    tags: Vec<String>,
    #[serde(flatten)]
    page: Page,
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct Page {
    #[schemars(range(min = 1, max = 50))]
    limit: Option<u8>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
enum Order {
    Newest,
    #[serde(rename = "1")]
    First,
}

#[route(auth = none, get = "/q/{id}/{fileName}")]
fn by_query(input: Query) -> Result<Query, _> {
    Ok(input)
}

#[route(auth = none, put = "/q/{id}/{fileName}")]
fn by_body(input: Query) -> Result<Query, _> {
    Ok(input)
}

fn text(rng: &mut Rng) -> Value {
    let pieces = [
        "007", "true", "null", "1e3", " ", "+", "%", "%20", "/", "?", "&", "=", "#", ",", "\"",
        "\\", "\n", "é", "日", "😀",
    ];
    (0..rng.u8(1..3)).map(|_| *rng.choice(&pieces).unwrap()).collect::<String>().into()
}

/// The last choice of each field is a bad one.
fn input(rng: &mut Rng) -> Map<String, Value> {
    let texts = [text(rng), text(rng), text(rng)];
    let choices = json!({
        "id": [0, 7, u64::MAX, -1],
        "fileName": [texts[0], "a.b", "far too long"],
        "ratio": [0.1, -2, 1e300, "fast"],
        "exact": [true, false, "maybe"],
        "order": ["Newest", "1", "oldest"],
        "big": ["-9007199254740993", "0", "007"],
        "owner": ["67e55044-10b1-426f-9247-bb680e5fe0c8", "7"],
        "sizes": [[], [1], [0, 127], [1, -1, 300]],
        "tags": [[texts[1]], [texts[1], texts[2]], ["", ""]],
        "limit": [1, 50, 1.5],
        "unknown": ["x"],
    });
    let mut input = Map::new();
    for (field, values) in choices.as_object().unwrap() {
        let values = values.as_array().unwrap();
        let is_needed = ["id", "fileName", "sizes"].contains(&field.as_str());
        let usable = &values[..values.len() - usize::from(rng.u8(..15) > 0)];
        if let Some(value) = rng.choice(usable).filter(|_| is_needed || rng.u8(..8) > 0) {
            input.insert(field.clone(), value.clone());
        }
    }
    input
}

/// As a browser's form or as `encodeURIComponent` would write it.
fn encode(value: &Value, spaces: &str) -> String {
    let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    url::form_urlencoded::byte_serialize(text.as_bytes()).collect::<String>().replace('+', spaces)
}

#[tokio::test]
async fn both_ways_in_agree() {
    let spec = Spec::new("T", "1").route(ByQueryRoute).route(ByBodyRoute);
    let (app, mut rng, mut accepted) =
        (spec.mount("/v1", (), Options::default()).unwrap(), Rng::with_seed(11), 0);
    for _ in 0..1500 {
        let mut rest = input(&mut rng);
        let expected = post(&app, "byQuery", json!(rest)).await.parts();
        accepted += usize::from(expected.0 == 200);

        let [id, name] =
            ["id", "fileName"].map(|field| encode(&rest.remove(field).unwrap(), "%20"));
        let (path, spaces) = (format!("/v1/q/{id}/{name}"), if rng.bool() { "+" } else { "%20" });
        let pairs = rest.iter().flat_map(|(field, value)| {
            let values = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
            values.iter().map(move |value| format!("{field}={}", encode(value, spaces)))
        });
        let url = format!("{path}?{}", pairs.collect::<Vec<_>>().join("&"));
        assert_eq!(send(&app, Request::get(&url), ()).await.parts(), expected, "{url}");

        let put = Request::put(&path).header("content-type", "application/json");
        assert_eq!(
            send(&app, put, json!(rest).to_string()).await.parts(),
            expected,
            "{path} {rest:?}"
        );
    }
    assert!((400..1100).contains(&accepted), "{accepted}");
}
