//! The `callspec` command on the contracts of real Rust types.

use std::collections::{BTreeMap, BTreeSet};
use std::net::{IpAddr, Ipv4Addr};
use std::num::{NonZeroI32, NonZeroU32};
use std::path::Path;
use std::process::Command;

use axum::Router;
use callspec::{IntString, Options, Spec, Visibility, group};
use chrono::{DateTime, NaiveDate, Utc};
use fastrand::Rng;
use rust_decimal::Decimal;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use support::gallery::{Adjacent, Colour, External, Internal, Open, Point, Thread, Untagged};
use support::generate::fitting;
use support::http::post;
use uuid::Uuid;

macro_rules! types {
    ($($item:item)*) => {
        $(#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)] $item)*
    };
}

types! {
    /// A later version of `Colour`.
    #[derive(PartialEq, Eq, PartialOrd, Ord)]
    #[serde(rename_all = "snake_case")]
    pub enum MoreColours { Red, DeepBlue, Green }

    #[derive(PartialEq, Eq, PartialOrd, Ord)]
    #[serde(rename_all = "snake_case")]
    pub enum DocumentedColour {
        /// With this comment, schemars writes a map by these keys as one by any string.
        Red,
    }

    pub struct Point3 { x: i32, y: i32, z: i32 }
    pub struct MaybePoint3 { x: i32, y: i32, z: Option<i32> }
    pub struct WidePoint { x: i64, y: i64 }
    pub struct Percent(#[schemars(range(max = 100))] u32);
    pub struct Short(#[schemars(length(max = 2))] String);

    #[serde(tag = "kind", rename_all = "kebab-case")]
    pub enum LaterInternal { Unit, NewType(MaybePoint3), Struct { radius: u32 }, Other }

    #[serde(tag = "kind")]
    pub enum Stock<K: Ord> { Counted { day: NaiveDate, shelves: Vec<BTreeMap<K, u8>> } }

    #[serde(untagged)]
    pub enum NumberOrText { Number(u32), Text(String) }
}

/// Whether a Rust client with some output type reads a value.
type Reads = fn(&Value) -> bool;

macro_rules! versions {
    ($($name:ident: $type:ty,)*) => {
        #[group(auth = none)]
        mod echo {
            use super::*;
            $(
                #[callspec::route]
                pub fn $name(input: $type) -> Result<$type, _> {
                    Ok(input)
                }
            )*
        }

        fn readers() -> BTreeMap<&'static str, Reads> {
            BTreeMap::from([$((
                stringify!($name),
                (|value| serde_json::from_str::<$type>(&value.to_string()).is_ok()) as Reads,
            ),)*])
        }
    };
}

versions! {
    flag: bool, byte: u8, small: i16, count: u32, signed: i32, long: i64, percent: Percent,
    positive: NonZeroU32, nonzero: NonZeroI32, single: f32, double: f64, maybe: Option<u32>,
    letter: char, text: String, short: Short, decimal: Decimal, digits: IntString<u64>,
    signeddigits: IntString<i64>, id: Uuid, day: NaiveDate, instant: DateTime<Utc>, link: url::Url,
    ip: IpAddr, ipv4: Ipv4Addr, three: [u8; 3], four: [u8; 4], bytes: Vec<u8>, set: BTreeSet<u8>,
    pair: (u8, u8), triple: (u8, u8, u8), decimals: Vec<Option<Decimal>>, texts: Vec<Option<String>>,
    colour: Colour, colours: MoreColours, bytext: BTreeMap<String, u8>, bycount: BTreeMap<u32, u8>,
    bysigned: BTreeMap<i64, u8>, bycolour: BTreeMap<Colour, u8>, bycolours: BTreeMap<MoreColours, u8>,
    bydocumented: BTreeMap<DocumentedColour, u8>, byid: BTreeMap<Uuid, u8>,
    bybyte: BTreeMap<u8, u8>, bylong: BTreeMap<u64, u8>, byint: BTreeMap<i32, u8>,
    bydigits: BTreeMap<IntString<u64>, u8>, bymoredigits: BTreeMap<IntString<u128>, u8>,
    moredigits: IntString<u128>, stock: Stock<Uuid>, anystock: Stock<String>,
    point: Point, point3: Point3, maybe3: MaybePoint3, wide: WidePoint, open: Open, thread: Thread,
    external: External, internal: Internal, later: LaterInternal, adjacent: Adjacent,
    untagged: Untagged, either: NumberOrText, anything: Value,
}

/// What each type writes for those of many seeded values that it reads.
async fn written(app: &Router, document: &Value) -> BTreeMap<&'static str, Vec<Value>> {
    let edges = json!([0, -1, 1e300, "1.5", "-7", "x", "green", { "-1": 1 }, { "green": 1 }]);
    let mut pool = edges.as_array().unwrap().clone();
    pool.extend([json!({ "red": 1 }), json!({ Uuid::nil().to_string(): 1 })]);
    for power in [8, 31, 32, 63, 64] {
        let number = (1_u128 << power).to_string();
        pool.extend([json!({ &number: 1 }), json!(number)]);
    }
    pool.push(json!({ "kind": "Counted", "day": "2001-01-01", "shelves": [{ "x": 1 }] }));
    let mut rng = Rng::with_seed(11);
    for name in readers().keys() {
        let mut schema = json!({ "anyOf": [document["routes"][name]["input"]] });
        schema["$defs"] = document["$defs"].clone();
        pool.extend((0..8).map(|_| fitting(&schema, &mut rng)));
    }
    pool.sort_by_cached_key(Value::to_string);
    pool.dedup();

    let mut written = BTreeMap::<_, Vec<_>>::new();
    for (name, reads) in readers() {
        for value in pool.iter().filter(|value| reads(value)) {
            let answer = post(app, name, value).await;
            if answer.status == 200 {
                written.entry(name).or_default().push(answer.json());
            }
        }
        assert!(written.contains_key(name), "no value for {name}");
    }
    written
}

/// The changes that `diff` calls breaking, as `old>new input` and `old>new output`.
fn breaking(document: &Value) -> BTreeSet<String> {
    let folder = tempfile::tempdir().unwrap();
    let names = Vec::from_iter(readers().into_keys());
    for (side, file) in ["old.json", "new.json"].into_iter().enumerate() {
        let mut contract = document.clone();
        contract["routes"] = json!({});
        for pair in names.iter().flat_map(|old| names.iter().map(move |new| [*old, *new])) {
            let (name, mut route) = (pair.join(">"), document["routes"][pair[side]].clone());
            (route["name"], route["path"]) = (json!(name), json!("/"));
            contract["routes"][name] = route;
        }
        std::fs::write(folder.path().join(file), contract.to_string()).unwrap();
    }
    let mut command =
        Command::new(Path::new(env!("CARGO_BIN_EXE_gallery")).with_file_name("callspec"));
    command.args(["diff", "old.json", "new.json", "--format", "json"]).current_dir(folder.path());
    let output = command.output().expect("`cargo build -p callspec-cli` has been run");
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    let changes = report["changes"].as_array().unwrap().iter();
    let places = changes.filter(|change| change["severity"] == "breaking").map(|change| {
        let is_input = change["path"].as_str().unwrap().starts_with("input");
        format!(
            "{} {}",
            change["route"].as_str().unwrap(),
            if is_input { "input" } else { "output" }
        )
    });
    places.collect()
}

#[tokio::test]
async fn whenever_an_old_client_fails_on_a_new_server_the_diff_said_breaking() {
    let spec = Spec::new("Versions", "1").routes(echo::routes());
    let document = spec.documents("/v1", Visibility::All).unwrap().callspec();
    let document: Value = serde_json::from_str(&document).unwrap();
    let app = spec.mount("/v1", (), Options::default()).unwrap();
    let (written, breaking) = (written(&app, &document).await, breaking(&document));

    let (mut missed, mut safe) = (Vec::new(), 0);
    for (old, reads) in readers() {
        for new in readers().into_keys() {
            if !breaking.contains(&format!("{old}>{new} output")) {
                safe += 1;
                let unread = written[new].iter().find(|value| !reads(value));
                missed.extend(unread.map(|value| format!("output from {old} to {new}: {value}")));
            }
            if !breaking.contains(&format!("{old}>{new} input")) {
                safe += 1;
                for value in &written[old] {
                    if post(&app, new, value).await.status != 200 {
                        missed.push(format!("input from {old} to {new}: {value}"));
                        break;
                    }
                }
            }
        }
    }
    assert!(missed.is_empty(), "{missed:#?}");
    // To call everything breaking would pass too. A type that stays the same accounts for two.
    assert!(safe > 2 * readers().len() + 150, "only {safe} changes are safe");
}
