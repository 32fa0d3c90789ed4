//! Listing a named union declares all that is in it.

use std::io;

use callspec::client::{CallError, TestClient};
use callspec::{Failure, Options, Spec, Visibility, define_errors, err, fail, group, route};
use serde_json::{Value, json};
use support::gallery::Behind;
use support::http::post;

#[derive(Debug, thiserror::Error, callspec::Errors)]
pub enum PaymentError {
    #[error("declined")]
    #[callspec(status = 402)]
    Declined { retry: bool },
    #[error("the bank is down")]
    #[callspec(internal)]
    Bank,
}

define_errors! {
    pub struct OutOfStock;
    pub struct Closed;
    pub struct TooLate;
    pub type Checkout = OutOfStock | PaymentError | Behind | internal(io::Error);
    pub type Refund = PaymentError | TooLate;
    pub type Exchange = Checkout | Refund;
}

fn checkout(step: &str) -> Result<(), Checkout> {
    match step {
        "union" => fail!(OutOfStock),
        "missing" => fail!(err::not_found().message("no such product")),
        "disk" => fail!(io::Error::other("disk full")),
        _ => Ok(()),
    }
}

fn pay(step: &str) -> Result<(), Failure<PaymentError>> {
    if step == "helper" { fail!(PaymentError::Declined { retry: true }) } else { Ok(()) }
}

macro_rules! routes {
    ($($name:ident: $($error:ident),*;)*) => {
        #[group(auth = none, errors(Closed))]
        mod shop {
            use super::*;

            $(#[route(errors($($error),*))]
            pub fn $name(input: String) -> Result<(), _> {
                checkout(&input)?;
                pay(&input)?;
                match input.as_str() {
                    "member" => Err(OutOfStock)?,
                    "foreign" => fail!(Behind { seq: 1 }),
                    "bank" => fail!(PaymentError::Bank),
                    _ => fail!(Closed),
                }
            })*
        }
    };
}

routes! {
    members: OutOfStock, PaymentError, Behind;
    whole: Checkout;
    both: Checkout, OutOfStock, PaymentError, Behind;
    overlapping: Refund, Checkout;
    nested: Exchange;
}

fn spec() -> Spec {
    Spec::new("Test", "1").routes(shop::routes())
}

#[tokio::test]
async fn a_route_answers_alike_however_its_errors_are_listed() {
    let app = spec().mount("/v1", (), Options::default().logging(false)).unwrap();
    let internal = json!({ "error": "INTERNAL_ERROR", "data": { "traceId": "" } });
    for route in ["members", "whole", "both", "overlapping", "nested"] {
        for (step, expected) in [
            ("union", (400, json!({ "error": "OUT_OF_STOCK" }))),
            ("member", (400, json!({ "error": "OUT_OF_STOCK" }))),
            ("helper", (402, json!({ "error": "DECLINED", "data": { "retry": true } }))),
            (
                "missing",
                (404, json!({ "error": "NOT_FOUND", "data": { "message": "no such product" } })),
            ),
            ("foreign", (409, json!({ "error": "BEHIND", "data": { "seq": 1 } }))),
            ("disk", (500, internal.clone())),
            ("bank", (500, internal.clone())),
            ("closed", (400, json!({ "error": "CLOSED" }))),
        ] {
            assert_eq!(post(&app, route, json!(step)).await.parts(), expected, "{route} {step}");
        }
    }
}

#[test]
fn the_documents_have_each_code_once() {
    let documents = spec().documents("", Visibility::All).unwrap();
    let routes = serde_json::from_str::<Value>(&documents.callspec()).unwrap()["routes"].take();
    assert_eq!(routes["members"]["errors"]["DECLINED"]["status"], 402);
    assert_eq!(routes["whole"]["errors"], routes["members"]["errors"]);
    assert_eq!(routes["nested"]["errors"], routes["overlapping"]["errors"]);

    let paths = serde_json::from_str::<Value>(&documents.openapi()).unwrap()["paths"].take();
    let declined = |path: &str| &paths[path]["post"]["responses"]["402"];
    assert!(declined("/both").is_object());
    assert_eq!(declined("/both"), declined("/members"));
}

#[tokio::test]
async fn a_member_is_in_the_variant_of_its_union_for_the_resolver_and_for_the_client() {
    use shop::{BothFailure, WholeFailure};
    assert!(matches!(
        shop::whole("member".into()),
        Err(WholeFailure::Checkout(Checkout::OutOfStock(_)))
    ));
    assert!(matches!(shop::whole("missing".into()), Err(WholeFailure::NotFound(_))));
    assert!(matches!(shop::both("member".into()), Err(BothFailure::OutOfStock(_))));

    let client = TestClient::new(spec().mount("", (), Options::default()).unwrap(), "");
    let whole = client.call(shop::WholeRoute, &"helper".to_owned()).await;
    let Err(CallError::Route(WholeFailure::Checkout(failure), _)) = whole else {
        panic!("{whole:?}")
    };
    assert!(matches!(failure, Checkout::PaymentError(PaymentError::Declined { retry: true })));
    let both = client.call(shop::BothRoute, &"union".to_owned()).await;
    assert!(matches!(both, Err(CallError::Route(BothFailure::Checkout(_), _))), "{both:?}");
}

#[test]
fn an_internal_variant_keeps_its_line_on_the_way_through_a_union() {
    let Err(shop::NestedFailure::Internal(error)) = shop::nested("bank".into()) else { panic!() };
    assert_eq!(
        (error.location().unwrap().file(), format!("{error:#}")),
        (file!(), "the bank is down".into())
    );
}

#[test]
fn the_search_of_unions_does_not_limit_how_many_errors_a_route_has() {
    macro_rules! many {
        ($($error:ident)*) => {
            define_errors! {
                $(pub struct $error;)*
                pub type Inner = $($error)|*;
                pub type Outer = Closed | Inner;
            }

            #[route(auth = none, errors($($error),*))]
            fn listed() -> Result<(), _> {
                Err(Inner::from(H8))?
            }
        };
    }
    many! {
        A1 A2 A3 A4 A5 A6 A7 A8 B1 B2 B3 B4 B5 B6 B7 B8 C1 C2 C3 C4 C5 C6 C7 C8 D1 D2 D3 D4 D5 D6 D7 D8
        E1 E2 E3 E4 E5 E6 E7 E8 F1 F2 F3 F4 F5 F6 F7 F8 G1 G2 G3 G4 G5 G6 G7 G8 H1 H2 H3 H4 H5 H6 H7 H8
    }

    #[route(auth = none, errors(Outer))]
    fn nested() -> Result<(), _> {
        fail!(H8)
    }

    assert!(matches!(listed(), Err(ListedFailure::H8(_))));
    assert!(matches!(nested(), Err(NestedFailure::Outer(Outer::Inner(Inner::H8(_))))));
}
