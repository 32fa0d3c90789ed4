//! Listing a named union declares all that is in it.

use std::io;

use callspec::client::{CallError, TestClient};
use callspec::{Failure, Options, Spec, Visibility, define_errors, err, fail, group, route};
use serde_json::{Value, json};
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
    pub type Checkout = OutOfStock | PaymentError | internal(io::Error);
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
                    "bank" => fail!(PaymentError::Bank),
                    _ => fail!(Closed),
                }
            })*
        }
    };
}

routes! {
    members: OutOfStock, PaymentError;
    whole: Checkout;
    both: Checkout, OutOfStock, PaymentError;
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
