//! Seeded values of typed inputs, judged by serde_json alone.

use serde_json::Value;
use support::fields::{CASES, router};
use support::generate::damage;
use support::http::{Answer, request, send};

async fn call(app: &axum::Router, route: &str, body: &Value) -> Answer {
    send(app, request(&format!("/fields/{route}")), body.to_string()).await
}

/// Whether each key of `sent` that has a value is in `arrived` too.
fn has_every_key(sent: &Value, arrived: &Value) -> bool {
    match (sent, arrived) {
        (Value::Object(members), _) => members.iter().all(|(key, value)| {
            let is_empty = value.is_null() || *value == serde_json::json!([]);
            is_empty || arrived.get(key).is_some_and(|arrived| has_every_key(value, arrived))
        }),
        (Value::Array(items), Value::Array(others)) => {
            items.len() == others.len()
                && items.iter().zip(others).all(|(a, b)| has_every_key(a, b))
        }
        _ => true,
    }
}

#[tokio::test]
async fn what_a_value_serializes_to_is_accepted_and_arrives_equal() {
    let (app, mut rng) = (router().unwrap(), fastrand::Rng::with_seed(11));
    for case in CASES {
        for _ in 0..400 {
            let body = (case.sample)(&mut rng);
            assert_eq!(call(&app, case.route, &body).await.parts(), (200, body.clone()), "{body}");
        }
    }
}

#[tokio::test]
async fn an_accepted_body_arrives_as_serde_json_reads_it_with_nothing_dropped() {
    let (app, mut rng) = (router().unwrap(), fastrand::Rng::with_seed(12));
    let (mut accepted, mut saved) = (0, 0);
    for case in CASES {
        for round in 0..600 {
            let mut body = (case.sample)(&mut rng);
            (0..=round % 2).for_each(|_| damage(&mut body, &mut rng));
            if round % 3 == 0 {
                body = body.to_string().replace("2,", "3,").replace("4}", "5}").parse().unwrap();
            }
            let (answer, alone) = (call(&app, case.route, &body).await, (case.reread)(&body));
            if answer.status == 200 {
                accepted += 1;
                assert_eq!(Some(answer.json()), alone, "{body}");
                assert!(has_every_key(&body, &answer.json()), "{body} {answer:?}");
            } else {
                assert_ne!(answer.errors(400), serde_json::json!({}), "{body}");
                saved += usize::from(alone.is_some_and(|alone| !has_every_key(&body, &alone)));
            }
        }
    }
    assert!(accepted > 200 && saved > 200, "{accepted} accepted, {saved} saved from a loss");
}
