//! Inputs with the field types that real services use, and seeded values of them.
//!
//! Each route answers with its input. `samples` gives what values of the inputs serialize to. The
//! types of a route that is tagged `refusing` refuse more than their schemas say.

#![allow(missing_docs, reason = "a doc comment would be a description in the schema")]

use std::collections::{BTreeMap, BTreeSet};

use axum::Router;
use callspec::{AllOrNone, IntString, Options, Patch, Spec, SpecError, Trimmed, group};
use fastrand::Rng;
use rust_decimal::Decimal;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_with::{DisplayFromStr, DurationSeconds, OneOrMany, PickFirst, serde_as};
use url::Url;
use uuid::Uuid;

macro_rules! types {
    ($($item:item)*) => { $(#[derive(Debug, Serialize, Deserialize, JsonSchema)] $item)* };
}

types! {
    pub struct Chrono {
        at: chrono::DateTime<chrono::Utc>,
        day: chrono::NaiveDate,
        local: chrono::NaiveDateTime,
        time: chrono::NaiveTime,
    }

    pub struct Jiff {
        at: jiff::Timestamp,
        day: jiff::civil::Date,
        local: jiff::civil::DateTime,
        time: jiff::civil::Time,
        zoned: jiff::Zoned,
        duration: jiff::SignedDuration,
        span: jiff::Span,
    }

    pub struct Time {
        #[serde(with = "time::serde::rfc3339")]
        #[schemars(with = "String", extend("format" = "date-time"))]
        at: time::OffsetDateTime,
        #[schemars(with = "String", extend("format" = "date"))]
        day: time::Date,
    }

    pub struct Text {
        id: Uuid,
        link: Url,
        #[schemars(extend("format" = "idn-email"))]
        email: String,
        #[schemars(length(min = 1, max = 4), extend("x-message" = "use 1 to 4 letters"))]
        name: Trimmed,
        #[serde(default, skip_serializing_if = "Patch::is_keep")]
        note: Patch<String>,
        by_id: BTreeMap<Uuid, u8>,
    }

    pub struct Numbers {
        #[schemars(range(min = 0.01, max = 500))]
        price: Decimal,
        #[schemars(range(max = 1000))]
        count: Option<IntString<u64>>,
        #[schemars(extend("exclusiveMinimum" = 0))]
        scale: f32,
        set: BTreeSet<i16>,
    }

    pub struct Payment {
        note: Option<String>,
        #[serde(flatten)]
        cap: Option<Cap>,
        #[serde(flatten)]
        tip: AllOrNone<Tip>,
        #[serde(flatten)]
        method: Method,
    }

    pub struct Cap {
        cents: u32,
        owner: Id,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        shops: Vec<String>,
    }

    pub struct Tip { tip: u8, reason: Option<String> }

    #[serde(tag = "method")]
    pub enum Method { Cash, Card { digits: u16 } }

    #[serde(untagged)]
    pub enum Id { Number(u32), Text(String) }

    pub struct Steps {
        first: Even,
        searches: Vec<Search>,
        #[serde(flatten)]
        limit: Option<Limit>,
    }

    pub struct Limit { id: Id, step: Even }

    #[serde(untagged)]
    pub enum Search { Page { q: String, page: Even }, First { q: String } }

    #[serde(try_from = "u8")]
    pub struct Even(u8);
}

#[serde_as]
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct With {
    #[serde_as(as = "DisplayFromStr")]
    port: u16,
    #[serde_as(as = "PickFirst<(_, DisplayFromStr)>")]
    either: u32,
    #[serde_as(as = "DurationSeconds<u64>")]
    wait: std::time::Duration,
    #[serde_as(as = "OneOrMany<_>")]
    names: Vec<String>,
}

impl TryFrom<u8> for Even {
    type Error = &'static str;

    fn try_from(number: u8) -> Result<Self, Self::Error> {
        number.is_multiple_of(2).then_some(Self(number)).ok_or("must be even")
    }
}

/// One route, and how to make and read its input without the server.
#[derive(Clone, Copy, Debug)]
pub struct Case {
    pub route: &'static str,
    /// What a value serializes to.
    pub sample: fn(&mut Rng) -> Value,
    /// What serde_json alone makes of a body, serialized again.
    pub reread: fn(&Value) -> Option<Value>,
}

fn reread<T: Serialize + DeserializeOwned>(body: &Value) -> Option<Value> {
    Some(written(&serde_json::from_str::<T>(&body.to_string()).ok()?))
}

/// By way of text, in which an `f32` has only its own digits.
fn written(value: &impl Serialize) -> Value {
    serde_json::to_string(value).and_then(|text| text.parse()).expect("a plain value")
}

macro_rules! cases {
    ($($route:ident($type:ident) $tag:literal,)*) => {
        pub const CASES: &[Case] = &[$(Case {
            route: stringify!($route),
            sample: |rng| written(&$route(rng)),
            reread: reread::<$type>,
        }),*];

        #[group(auth = none)]
        mod routes {
            $(#[callspec::route(tags($tag))]
            pub fn $route(input: super::$type) -> Result<super::$type, _> {
                Ok(input)
            })*
        }
    };
}

cases! {
    chrono(Chrono) "exact",
    jiff(Jiff) "refusing",
    time(Time) "refusing",
    text(Text) "refusing",
    numbers(Numbers) "exact",
    payment(Payment) "exact",
    steps(Steps) "refusing",
    with(With) "refusing",
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Seed {
    seed: u32,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Sample {
    route: &'static str,
    body: Value,
}

#[callspec::route(auth = none)]
fn samples(input: Seed) -> Result<Vec<Sample>, _> {
    let mut rng = Rng::with_seed(input.seed.into());
    Ok(CASES
        .iter()
        .map(|case| Sample { route: case.route, body: (case.sample)(&mut rng) })
        .collect())
}

/// The routes are under `/fields`.
pub fn router() -> Result<Router, SpecError> {
    let spec = Spec::new("Fields", "1.0.0").routes(routes::routes()).route(SamplesRoute);
    spec.mount("/fields", (), Options::default())
}

fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

fn nanoseconds(rng: &mut Rng) -> u32 {
    rng.u32(..1_000_000_000) / 1000 * pick(rng, &[0, 1, 1000])
}

fn chrono(rng: &mut Rng) -> Chrono {
    let reach = pick(rng, &[2_000_000_000, 8_000_000_000_000]);
    let seconds = rng.i64(-reach..reach);
    let leap = if seconds.rem_euclid(60) == 59 { 1_000_000_000 } else { 0 };
    let at = chrono::DateTime::from_timestamp(seconds, nanoseconds(rng) + leap).expect("in range");
    Chrono { at, day: at.date_naive(), local: at.naive_utc(), time: at.time() }
}

fn jiff(rng: &mut Rng) -> Jiff {
    let seconds = rng.i64(-300_000_000_000..250_000_000_000);
    let at = jiff::Timestamp::new(seconds, nanoseconds(rng) as i32).expect("in range");
    let zoned = at.to_zoned(jiff::tz::TimeZone::fixed(jiff::tz::offset(rng.i8(-12..12))));
    let (local, sign) = (zoned.datetime(), pick(rng, &[1, -1]));
    let mut some = || rng.i64(..=99).rem_euclid(100) * pick(rng, &[0, 1]);
    let span = jiff::Span::new().years(some()).weeks(some()).days(some()).hours(some());
    let span = span.milliseconds(some()) * sign;
    let duration = jiff::SignedDuration::new(sign * (some() * 3600 + some()), some() as i32);
    Jiff { at, day: local.date(), local, time: local.time(), zoned, duration, span }
}

fn time(rng: &mut Rng) -> Time {
    let at =
        time::OffsetDateTime::from_unix_timestamp(rng.i64(0..9_000_000_000)).expect("in range");
    Time { at: at + time::Duration::nanoseconds(nanoseconds(rng).into()), day: at.date() }
}

fn text(rng: &mut Rng) -> Text {
    let starts = ["https://a.example/", "http://u:p@[::1]:81/", "file:///", "mailto:", "app://h/"];
    let marks = ["?filter[size]=m", "Käse", "%zz", "a b", "|", "^", "{}", "#", "`", "\\", "<"];
    let link = [pick(rng, &starts), pick(rng, &marks), pick(rng, &marks)].concat();
    Text {
        id: Uuid::from_u128(rng.u128(..)),
        link: link.parse().expect("a URL"),
        email: pick(rng, &["ann@example.com", "jörg@example.com", "a@bücher.example"]).into(),
        name: pick(rng, &["Al", " Al\n", "😀😀😀😀"]).into(),
        note: rng.choice([Patch::Keep, Patch::Clear, Patch::Set("x".into())]).expect("three"),
        by_id: (0..rng.u8(..3)).map(|it| (Uuid::from_u128(rng.u128(..)), it)).collect(),
    }
}

fn numbers(rng: &mut Rng) -> Numbers {
    Numbers {
        price: Decimal::new(rng.i64(100..=50_000), rng.u32(2..=4)),
        count: rng.bool().then(|| IntString(rng.u64(..=1000))),
        scale: pick(rng, &[f32::MIN_POSITIVE, 0.1, 3.0, f32::MAX]),
        set: (0..rng.u8(..4)).map(|_| rng.i16(..)).collect(),
    }
}

fn id(rng: &mut Rng) -> Id {
    if rng.bool() { Id::Number(rng.u32(..)) } else { Id::Text("a".into()) }
}

fn payment(rng: &mut Rng) -> Payment {
    let shops = vec!["corner".to_owned(); rng.usize(..2)];
    let reason = rng.bool().then(|| "fast".into());
    Payment {
        note: rng.bool().then(|| "thanks".into()),
        cap: rng.bool().then(|| Cap { cents: rng.u32(..), owner: id(rng), shops }),
        tip: AllOrNone(rng.bool().then(|| Tip { tip: rng.u8(..), reason })),
        method: if rng.bool() { Method::Cash } else { Method::Card { digits: rng.u16(..) } },
    }
}

fn steps(rng: &mut Rng) -> Steps {
    let even = |rng: &mut Rng| Even(rng.u8(..) & !1);
    let search = |rng: &mut Rng| match rng.bool() {
        true => Search::Page { q: "tea".into(), page: even(rng) },
        false => Search::First { q: "tea".into() },
    };
    Steps {
        first: even(rng),
        searches: (0..rng.u8(..3)).map(|_| search(rng)).collect(),
        limit: rng.bool().then(|| Limit { id: id(rng), step: even(rng) }),
    }
}

fn with(rng: &mut Rng) -> With {
    let (wait, names) = (std::time::Duration::from_secs(rng.u64(..9999)), rng.usize(..3));
    With { port: rng.u16(..), either: rng.u32(..), wait, names: vec!["a".into(); names] }
}
