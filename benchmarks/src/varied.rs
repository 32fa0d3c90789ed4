//! Inputs that differ in kind from the main [`workloads`](crate::workloads).

use std::collections::BTreeMap;

use garde::Validate;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::workloads::{LARGE, Workload, delivered, rows, workload};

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

pub type Settings = BTreeMap<String, Setting>;

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum Setting {
    Flag(bool),
    Text(String),
    Range { from: u32, to: u32 },
}

#[derive(Serialize, Deserialize, JsonSchema, Validate)]
pub struct Parcels {
    #[garde(dive)]
    parcels: Vec<Parcel>,
}

#[derive(Serialize, Deserialize, JsonSchema, Validate)]
#[garde(allow_unvalidated)]
struct Parcel {
    #[garde(pattern("^[A-Z]{2}-[0-9]+$"))]
    code: String,
    #[serde(flatten)]
    size: Size,
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct Size {
    width: u32,
    height: u32,
    depth: u32,
}

macro_rules! form {
    ($($field:ident)*) => {
        #[derive(Serialize, Deserialize, JsonSchema)]
        pub struct Form {
            $($field: Option<String>,)*
        }

        impl Form {
            fn filled(rng: &mut fastrand::Rng) -> Self {
                Self { $($field: (rng.u8(..4) > 0).then(|| rng.u32(..).to_string()),)* }
            }
        }
    };
}

form!(
    billing_name billing_company billing_street billing_city
    billing_region billing_postcode billing_country billing_phone
    shipping_name shipping_company shipping_street shipping_city
    shipping_region shipping_postcode shipping_country shipping_phone
    contact_name contact_company contact_street contact_city
    contact_region contact_postcode contact_country contact_phone
);

pub fn workloads() -> Vec<Workload> {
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
    let japanese = vec![
        "吾輩は猫である。名前はまだ無い。どこで生れたかとんと見当がつかぬ。"
            .repeat(4);
        250
    ];
    let indented = delivered(serde_json::to_vec_pretty(&rows(1000)).unwrap());
    let setting = |index: u32| match index % 3 {
        0 => Setting::Flag(index.is_multiple_of(2)),
        1 => Setting::Text(format!("value {index}")),
        _ => Setting::Range { from: index, to: index + 9 },
    };
    let settings: Settings =
        (0..3000).map(|index| (format!("key.{index}"), setting(index))).collect();
    let parcel = |index: u32| Parcel {
        code: format!("GB-{index:06}"),
        size: Size { width: index % 90, height: 40, depth: 25 },
    };
    let parcels = Parcels { parcels: (0..2000).map(parcel).collect() };
    let forms: Vec<Form> = (0..150).map(|_| Form::filled(&mut rng)).collect();
    vec![
        workload("4 enums", "/v1/events", few_events, 200),
        workload("2,000 enums", "/v1/events", many_events, 200),
        workload("8 floats", "/v1/floats", &floats[..8], 200),
        workload("5,000 floats", "/v1/floats", &floats, 200),
        workload("2 strings with escapes", "/v1/texts", &escapes[..2], 200),
        workload("2,000 strings with escapes", "/v1/texts", &escapes, 200),
        workload("10 strings of 20 KB", "/v1/texts", long, 200),
        workload("250 strings in Japanese", "/v1/texts", japanese, 200),
        Workload { name: "large, indented", body: indented, ..*LARGE },
        workload("a map of 3,000 untagged enums", "/v1/settings", settings, 200),
        workload("2,000 structs with a pattern and a flattened part", "/v1/parcels", parcels, 200),
        workload("150 structs of 24 optional fields", "/v1/forms", forms, 200),
        workload("large output", "/v1/report", 5000, 200),
        workload("large, with 50 bad rows", "/v1/rows", spoiled, 400),
        workload("internal error", "/v1/fault", 0, 500),
    ]
}
