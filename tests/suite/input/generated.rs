//! Seeded bodies for every type of the gallery, judged by the published document alone.

use callspec::document::Document;
use callspec::{Options, Visibility};
use serde_json::Value;
use support::generate::{damage, fitting};
use support::http::{post, request, send};

fn validator(schema: &Value) -> jsonschema::Validator {
    let options = jsonschema::draft202012::options().should_validate_formats(true);
    options
        .with_format("ip", |text: &str| text.parse::<std::net::IpAddr>().is_ok())
        // The server takes more than RFC 3986 does, as `formats` shows.
        .with_format("uri", |text: &str| text.contains(':'))
        .build(schema)
        .unwrap()
}

fn setup() -> (axum::Router, Document) {
    let spec = support::gallery::spec();
    let mut document =
        Document::from_slice(spec.documents("/v1", Visibility::All).unwrap().callspec().as_bytes())
            .unwrap();
    document.routes.retain(|_, route| route.tags == ["echo"]);
    let defs = serde_json::json!(document.defs);
    for route in document.routes.values_mut() {
        for schema in [&mut route.input, &mut route.output] {
            schema["$defs"] = defs.clone();
        }
    }
    (spec.mount("/v1", (), Options::default()).unwrap(), document)
}

#[tokio::test]
async fn a_body_reaches_the_resolver_exactly_if_the_schema_accepts_it_and_the_output_fits_its_own()
{
    let ((app, document), mut rng) = (setup(), fastrand::Rng::with_seed(2));
    for (name, route) in &document.routes {
        let (input, output) = (validator(&route.input), validator(&route.output));
        let mut accepted = 0;
        for round in 0..200 {
            let mut body = fitting(&route.input, &mut rng);
            (0..round % 3).for_each(|_| damage(&mut body, &mut rng));
            let answer = post(&app, name, &body).await;
            if input.is_valid(&body) {
                accepted += 1;
                assert!(
                    answer.status == 200 && output.is_valid(&answer.json()),
                    "{name} {body} {answer:?}"
                );
            } else {
                let errors = answer.errors(400);
                assert!(
                    errors != serde_json::json!({}) && errors["root"] != "is not valid",
                    "{name} {body} {errors}"
                );
            }
        }
        assert!((50..200).contains(&accepted), "{name} accepted {accepted}");
    }
}

#[tokio::test]
async fn no_bytes_cause_a_500() {
    let ((app, document), mut rng) = (setup(), fastrand::Rng::with_seed(3));
    let pieces: [&[u8]; 12] = [
        b"\"",
        b"\\",
        b"\\ud800",
        b"{",
        b"]",
        b",",
        b"-",
        b".0",
        b"e999",
        b"99999999999999999999",
        b"\xFF",
        b"\0",
    ];
    for (name, route) in &document.routes {
        let input = validator(&route.input);
        for _ in 0..300 {
            let mut bytes = fitting(&route.input, &mut rng).to_string().into_bytes();
            let start = rng.usize(..bytes.len());
            let end = bytes.len().min(start + rng.usize(..3));
            bytes.splice(start..end, rng.choice(pieces).unwrap().iter().copied());
            let answer = send(&app, request(&format!("/v1/{name}")), bytes.clone()).await;
            match answer.status {
                200 => {
                    let body = serde_json::from_slice(&bytes).unwrap();
                    assert!(input.is_valid(&body), "{name} {body}");
                }
                _ => drop(answer.errors(400)),
            }
        }
    }
}
