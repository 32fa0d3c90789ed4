//! One type of each form that serde and schemars know, each with a route that sends it back.

#![allow(missing_docs)]

use std::collections::{BTreeMap, BTreeSet};
use std::net::IpAddr;

use callspec::{IntString, Patch, Spec, define_errors, fail, group};
use chrono::{DateTime, NaiveDate, Utc};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use uuid::Uuid;

macro_rules! types {
    ($($item:item)*) => {
        $(#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)] $item)*
    };
}

types! {
    pub struct Scalars {
        pub flag: bool,
        pub tiny: i8,
        pub byte: u8,
        pub medium: i32,
        pub count: u32,
        pub wide: i64,
        pub single: f32,
        pub double: f64,
        pub letter: char,
        pub text: String,
        pub nothing: (),
    }

    pub struct Rules {
        #[schemars(length(min = 2, max = 5))]
        pub name: String,
        #[schemars(range(min = 1, max = 10))]
        pub rating: u8,
        #[schemars(range(min = -1.5, max = 1.5))]
        pub tilt: f64,
        #[schemars(regex(pattern = "^[a-z]{2,4}$"))]
        pub slug: String,
        #[schemars(length(min = 1, max = 3), inner(length(max = 3)))]
        pub labels: Vec<String>,
        #[schemars(length(max = 4))]
        pub nick: Option<Nick>,
    }

    pub struct Formats {
        #[schemars(email)]
        pub email: String,
        #[schemars(url)]
        pub link: String,
        pub id: Uuid,
        pub at: DateTime<Utc>,
        pub day: NaiveDate,
        pub ip: IpAddr,
    }

    /// What friends call someone.
    pub struct Nick(pub String);

    pub struct Point {
        pub x: i32,
        pub y: i32,
    }

    pub struct Pair(pub u8, pub String);

    pub struct Wrappers {
        /// The field's own words.
        pub nick: Nick,
        pub pair: Pair,
        pub tuple: (bool, Point),
        pub fixed: [u8; 2],
        pub maybe: Option<Point>,
        pub boxed: Box<Point>,
    }

    #[derive(Copy, Eq, PartialOrd, Ord)]
    #[serde(rename_all = "snake_case")]
    pub enum Colour {
        Red,
        DeepBlue,
    }

    pub enum External {
        /// A documented unit variant.
        Documented,
        Unit,
        Newtype(u8),
        Tuple(u8, String),
        Struct { point: Point, colour: Option<Colour> },
    }

    #[serde(tag = "kind", rename_all = "kebab-case")]
    pub enum Internal {
        Unit,
        NewType(Point),
        Struct { radius: u16 },
    }

    #[serde(tag = "t", content = "c")]
    pub enum Adjacent {
        Unit,
        Newtype(String),
        Tuple(u8, bool),
        Struct { point: Point },
    }

    #[serde(untagged)]
    pub enum Untagged {
        Number(u32),
        Text(String),
        List(Vec<u8>),
        Query { q: String },
        Page { page: u32 },
    }

    pub struct Flattened {
        pub id: u32,
        #[serde(flatten)]
        pub point: Point,
        #[serde(flatten)]
        pub pay: Pay,
    }

    #[serde(tag = "method")]
    pub enum Pay {
        Cash,
        Card { last4: String },
    }

    pub struct OptionalGroup {
        pub id: u32,
        #[serde(flatten)]
        pub pay: Option<Pay>,
    }

    pub struct Open {
        pub id: u32,
        #[serde(flatten)]
        pub rest: BTreeMap<String, bool>,
    }

    #[serde(rename_all = "camelCase")]
    pub struct Renamed {
        pub first_name: String,
        #[serde(rename = "sha256-sum")]
        pub sum: String,
        pub r#type: Colour,
    }

    pub struct Defaults {
        #[serde(default)]
        pub retries: u8,
        pub note: Option<String>,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub tags: Vec<String>,
    }

    pub struct Collections {
        pub list: Vec<Option<i16>>,
        pub set: BTreeSet<u8>,
        pub by_name: BTreeMap<String, Point>,
        pub by_number: BTreeMap<u32, String>,
        pub by_colour: BTreeMap<Colour, u8>,
    }

    pub struct Page<T> {
        pub items: Vec<T>,
        pub next: Option<u32>,
    }

    pub struct Generics {
        pub points: Page<Point>,
        pub colours: Page<Colour>,
    }

    pub struct Thread {
        pub text: String,
        pub replies: Vec<Thread>,
    }

    #[serde(tag = "op")]
    pub enum Expression {
        Number { value: i32 },
        Negate { operand: Box<Expression> },
        Sum { terms: Vec<Expression> },
    }

    pub struct Loose {
        pub anything: serde_json::Value,
        pub object: serde_json::Map<String, serde_json::Value>,
    }

    pub struct Update {
        #[serde(default, skip_serializing_if = "Patch::is_keep")]
        pub nickname: Patch<String>,
    }

    pub struct Wide {
        pub seq: u64,
    }

    pub struct WideText {
        pub seq: IntString<u64>,
    }
}

macro_rules! echo {
    ($($name:ident: $type:ty,)*) => {
        #[group(auth = none, tags("echo"), mcp)]
        pub mod echo {
            use super::*;
            $(
                #[callspec::route]
                pub fn $name(input: $type) -> Result<$type, _> {
                    Ok(input)
                }
            )*
        }
    };
}

echo! {
    scalars: Scalars,
    rules: Rules,
    formats: Formats,
    wrappers: Wrappers,
    external: External,
    internal: Internal,
    adjacent: Adjacent,
    untagged: Untagged,
    flattened: Flattened,
    optional_group: OptionalGroup,
    open: Open,
    renamed: Renamed,
    defaults: Defaults,
    collections: Collections,
    generics: Generics,
    thread: Thread,
    expression: Expression,
    loose: Loose,
    update: Update,
    wide: Wide,
    wide_text: WideText,
    points: Vec<Point>,
}

define_errors! {
    /// Its data is too large for a JavaScript number.
    #[error(status = 409)]
    pub struct Behind { pub seq: u64 }
}

/// The first integer that JavaScript rounds.
pub const UNSAFE_INTEGER: u64 = 9_007_199_254_740_993;

#[group(auth = none, tags("fixed"))]
pub mod fixed {
    use super::*;

    /// Succeeds with a number that JavaScript would round
    #[callspec::route]
    pub fn wide_output() -> Result<Wide, _> {
        Ok(Wide { seq: UNSAFE_INTEGER })
    }

    /// Fails with a number that JavaScript would round
    #[callspec::route(errors(Behind))]
    pub fn wide_error() -> Result<(), _> {
        fail!(Behind { seq: UNSAFE_INTEGER })
    }
}

/// The routes tagged `echo` send their input back.
pub fn spec() -> Spec {
    Spec::new("Gallery", "1.0.0").routes(echo::routes()).routes(fixed::routes())
}
