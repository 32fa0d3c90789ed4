//! Every form of data makes the trip to the Rust client, and none stops a server from compiling.

#![deny(warnings)]

use std::borrow::Cow;
use std::collections::BTreeMap;

use axum::body::to_bytes;
use axum::response::IntoResponse;
use callspec::client::{CallError, TestClient};
use callspec::document::Document;
use callspec::{Failure, Options, Visibility, define_errors};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use support::gallery::{self, Point, echo};
use support::generate::fitting;

#[derive(Debug, Serialize, JsonSchema)]
struct OnlySent;

mod only_sent {
    pub fn serialize<S: serde::Serializer>(value: &u8, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(value)
    }
}

mod as_text {
    pub use super::only_sent::serialize;

    pub fn deserialize<'de, D: serde::Deserializer<'de>>(text: D) -> Result<u8, D::Error> {
        <String as serde::Deserialize>::deserialize(text)?.parse().map_err(serde::de::Error::custom)
    }
}

type Text = &'static str;

define_errors! {
    struct NotDeserialize { value: OnlySent }
    struct Borrowed { text: &'static str, more: Option<&'static [u8]> }
    struct BorrowedByAlias(Text);
    struct NoDefault { #[serde(skip)] hidden: OnlySent, shown: u8 }
    struct Written { #[serde(serialize_with = "only_sent::serialize")] count: u8 }
    struct HalfModule { #[serde(with = "only_sent")] #[schemars(with = "String")] count: u8 }
    enum WholeVariant {
        #[serde(with = "only_sent")] #[schemars(with = "String")]
        ByModule(u8),
    }
    enum Conditional {
        #[cfg(test)]
        Present(OnlySent),
        #[cfg(not(test))]
        Absent(Missing),
        Partly { #[cfg(test)] here: OnlySent, #[cfg(not(test))] gone: Missing },
    }
}

#[callspec::route(
    auth = none,
    errors(NotDeserialize, Borrowed, BorrowedByAlias, NoDefault, Written, HalfModule, WholeVariant, Conditional)
)]
fn only_served() -> Result<Text, _> {
    callspec::fail!(Borrowed { text: "tea", more: None })
}

#[tokio::test]
async fn data_that_no_client_can_read_is_still_served() {
    let answer =
        support::http::post(&support::http::mount(OnlyServedRoute), "onlyServed", "").await;
    assert_eq!(answer.json()["data"], json!({ "text": "tea", "more": null }));
}

macro_rules! stamped {
    () => {
        define_errors! {
            #[derive(Clone, PartialEq)]
            struct Stamped { near: $crate::client::data::Near }
        }
    };
}

type Near = Point;
stamped!();

define_errors! {
    #[derive(Clone, PartialEq)]
    #[serde(rename_all_fields = "camelCase", deny_unknown_fields)]
    enum Forms {
        Unit,
        Empty {},
        Newtype(Vec<u8>),
        Optional(Option<Point>),
        Anything(Option<Value>),
        Named { first_name: Cow<'static, str>, by_id: BTreeMap<u32, i128> },
        #[error(code = "other.code")]
        Renamed { #[serde(rename(serialize = "out", deserialize = "in"))] field: u8 },
        Sparse { #[serde(skip_serializing_if = "Vec::is_empty")] tags: Vec<u8> },
        Hidden { #[serde(skip_serializing)] secret: String, #[serde(skip)] note: &'static str },
        Shown { #[serde(skip_deserializing)] count: u8 },
        Module { #[serde(with = "as_text")] #[schemars(with = "String")] count: u8 },
        #[cfg(test)]
        Compiled(u8),
        #[cfg(not(test))]
        Removed(OnlySent),
    }

    #[derive(Clone, PartialEq, Serialize, Deserialize)]
    struct Flat { #[serde(flatten)] point: Point }

    #[derive(Clone, PartialEq)]
    struct Maybe(Option<u8>);

    #[derive(Clone, PartialEq)]
    #[serde(transparent)]
    struct Transparent { count: u8, #[serde(skip)] note: String }

    #[derive(Clone, Default, PartialEq)]
    #[serde(default, rename_all(serialize = "UPPERCASE"))]
    struct Defaulted { count: u8, #[serde(flatten, skip_serializing_if = "Option::is_none")] at: Option<Point> }
}

macro_rules! assert_read_back {
    ($type:ty: $($error:expr),* $(,)?) => {$(
        let sent: $type = $error;
        let (head, body) = sent.clone().into_response().into_parts();
        let body = to_bytes(body, usize::MAX).await.unwrap();
        match CallError::<Failure<$type>>::from_response(head.status, head.headers, body) {
            CallError::Route(Failure::Domain(read), _) => assert_eq!(read, sent),
            other => panic!("{sent:?} came back as {other:?}"),
        }
    )*};
}

#[tokio::test]
async fn error_data_is_read_as_it_is_written() {
    let point = || Point { x: 1, y: 2 };
    assert_read_back!(Forms:
        Forms::Unit,
        Forms::Empty {},
        Forms::Newtype(vec![1]),
        Forms::Optional(None),
        Forms::Optional(Some(point())),
        Forms::Anything(Some(json!([1]))),
        Forms::Named { first_name: "Ada".into(), by_id: [(7, i128::MIN)].into() },
        Forms::Renamed { field: 1 },
        Forms::Sparse { tags: Vec::new() },
        Forms::Hidden { secret: String::new(), note: "" },
        Forms::Shown { count: 5 },
        Forms::Module { count: 3 },
        Forms::Compiled(1),
    );
    assert_read_back!(Flat: Flat { point: point() });
    assert_read_back!(Maybe: Maybe(None), Maybe(Some(1)));
    assert_read_back!(Transparent: Transparent { count: 1, note: String::new() });
    assert_read_back!(Defaulted: Defaulted { count: 1, at: None }, Defaulted { count: 1, at: Some(point()) });
    assert_read_back!(Stamped: Stamped { near: point() });
}

#[test]
fn error_data_may_gain_a_field() {
    let code = |body: &'static str| {
        let status = 400.try_into().unwrap();
        CallError::<Failure<Forms>>::from_response(status, Default::default(), body).code()
    };
    assert_eq!(code(r#"{"error":"SPARSE","data":{"tags":[1],"since":2}}"#), "SPARSE");
    assert_eq!(code(r#"{"error":"ANYTHING","data":null}"#), "ANYTHING");
}

#[tokio::test]
async fn every_type_of_the_gallery_makes_the_trip_unchanged() {
    let documents = gallery::spec().documents("", Visibility::All).unwrap();
    let Document { mut routes, defs, .. } =
        Document::from_slice(documents.callspec().as_bytes()).unwrap();
    routes.retain(|_, route| route.tags == ["echo"]);
    let client = TestClient::new(gallery::spec().mount("", (), Options::default()).unwrap(), "");
    let mut rng = fastrand::Rng::with_seed(5);
    macro_rules! echo {
        ($($name:literal $route:ident)*) => {$(
            let mut schema = routes.remove($name).unwrap().input;
            schema["$defs"] = json!(defs);
            for _ in 0..30 {
                let input = serde_json::from_value(fitting(&schema, &mut rng)).unwrap();
                assert_eq!(client.call(echo::$route, &input).await.unwrap(), input);
            }
        )*};
    }
    echo! {
        "scalars" ScalarsRoute "rules" RulesRoute "formats" FormatsRoute "wrappers" WrappersRoute
        "external" ExternalRoute "internal" InternalRoute "adjacent" AdjacentRoute
        "untagged" UntaggedRoute "flattened" FlattenedRoute "optionalGroup" OptionalGroupRoute
        "open" OpenRoute "renamed" RenamedRoute "defaults" DefaultsRoute "points" PointsRoute
        "collections" CollectionsRoute "generics" GenericsRoute "thread" ThreadRoute
        "expression" ExpressionRoute "loose" LooseRoute "update" UpdateRoute "wide" WideRoute
        "wideText" WideTextRoute
    }
    assert!(routes.is_empty(), "not called: {:?}", routes.keys());
}

/// Its types are less visible than it is, and no client could send or read them.
#[allow(private_interfaces)]
pub mod only_serving {
    use callspec::{Events, Headers, Upload};

    use super::*;

    #[derive(Deserialize, JsonSchema)]
    struct OnlyRead {}

    #[callspec::route(auth = none, errors(NotDeserialize))]
    pub async fn everything(
        _input: OnlyRead,
        _: Headers<OnlyRead>,
        _scan: Option<Upload>,
        events: Events<OnlySent>,
    ) -> Result<Text, _> {
        events.send(OnlySent).await?;
        Ok("tea")
    }

    #[tokio::test]
    async fn a_stream_with_files_that_no_client_can_call_is_still_served() {
        let app = support::http::mount(EverythingRoute);
        let answer = support::http::post(&app, "everything", "{}").await;
        assert_eq!(answer.text, "data: null\n\nevent: done\ndata: \"tea\"\n\n");
    }
}
