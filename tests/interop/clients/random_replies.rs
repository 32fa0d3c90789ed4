//! All clients read the same random replies alike.

use std::collections::BTreeSet;

use callspec::code;
use fastrand::Rng;
use serde_json::{Value, json};
use support::signup::scripted;

use super::both_clients::{Call, from_generated_rust, from_python, from_rust, from_typescript};

const REPLIES: usize = 3000;

const CODES: [&str; 16] = [
    code::VALIDATION_ERROR,
    code::UNAUTHORIZED,
    code::FORBIDDEN,
    code::NOT_FOUND,
    code::ROUTE_NOT_FOUND,
    code::CONFLICT,
    code::TOO_MANY_REQUESTS,
    code::INTERNAL_ERROR,
    code::SERVICE_UNAVAILABLE,
    code::NETWORK_ERROR,
    code::UNKNOWN_ERROR,
    "USER_EXISTS",
    "SIGNUP_CLOSED",
    "QUOTA_REACHED",
    "CARD_DECLINED",
    "constructor",
];

fn pick<T: Copy>(rng: &mut Rng, options: &[T]) -> T {
    options[rng.usize(..options.len())]
}

/// A code or a phrase, spelled and wrapped as some proxy might.
fn words(rng: &mut Rng) -> String {
    let plain = if rng.bool() { pick(rng, &CODES) } else { pick(rng, &code::BY_PHRASE).0 };
    let gap =
        pick(rng, &[" ", " ", "_", "-", "", " \r\n", "\u{A0}", "\u{85}", "\u{FEFF}", "<br>", "."]);
    let text = plain.replace([' ', '_'], gap);
    let text = if rng.bool() { text.to_lowercase() } else { text.to_uppercase() };
    let edges =
        ["", "", "", "", " ", "\n", "<h1>", "</p >", "<", ">", "<<b>", "<>", "502 ", "\u{FEFF}"];
    [pick(rng, &edges), &text, pick(rng, &edges)].concat()
}

/// The numbers are those on which all the languages can agree: whole ones are not negative.
fn value(rng: &mut Rng, depth: u8) -> Value {
    match rng.u8(..if depth == 0 { 7 } else { 20 }) {
        0 => Value::Null,
        1 => rng.bool().into(),
        2 => rng.u32(..).into(),
        3 => 1.5.into(),
        4..7 => words(rng).into(),
        7 => (0..rng.usize(..3)).map(|_| value(rng, depth - 1)).collect(),
        _ => object(rng, depth),
    }
}

fn object(rng: &mut Rng, depth: u8) -> Value {
    let keys = ["userId", "email", "limit", "route", "message", "title", "traceId", "__proto__"];
    (0..rng.usize(..6)).map(|_| (pick(rng, &keys), value(rng, depth - 1))).collect()
}

fn reply(rng: &mut Rng) -> (u16, Vec<u8>) {
    let (code, key) =
        (pick(rng, &CODES), pick(rng, &["data", "data", "data", "errors", "message"]));
    let mut body = match rng.u8(..14) {
        0..3 => words(rng),
        3..5 => value(rng, 2).to_string(),
        5 => json!({ "error": code }).to_string(),
        6 => json!({ "error": value(rng, 1), "message": words(rng) }).to_string(),
        7 => format!(r#"{{"error":"CONFLICT","{key}":{},"err\u006Fr":"{code}"}}"#, value(rng, 1)),
        8 => json!({ "error": code, key: value(rng, 1) }).to_string(),
        _ => json!({ "error": code, key: object(rng, 1) }).to_string(),
    }
    .into_bytes();
    let statuses =
        [200, 200, 201, 302, 400, 400, 400, 401, 403, 404, 409, 413, 429, 500, 502, 503, 504];
    let status = pick(rng, &statuses);
    match rng.u8(..20) {
        0 => body.truncate(rng.usize(..=body.len())),
        1 => drop(body.splice(..0, *b"\xEF\xBB\xBF")),
        2 if status >= 300 => body.insert(rng.usize(..=body.len()), 0xFF),
        _ => {}
    }
    (status, body)
}

#[tokio::test]
async fn all_clients_give_the_same_code_and_status() {
    let mut rng = Rng::with_seed(7);
    let replies: Vec<_> = (0..REPLIES).map(|_| reply(&mut rng)).collect();
    let address = scripted(replies.clone()).await;
    let calls: Vec<_> = (0..REPLIES).map(|at| Call::to(format!("http://{address}/{at}"))).collect();

    let (rust, generated, typescript, python) = tokio::join!(
        from_rust(&calls),
        from_generated_rust(&calls),
        from_typescript(&calls),
        from_python(&calls)
    );
    for (name, other) in [("generated", generated), ("Python", python), ("TypeScript", typescript)]
    {
        assert_eq!(other.len(), REPLIES);
        let differences: Vec<String> = (replies.iter().zip(rust.iter().zip(&other)))
            .filter(|(_, (rust, other))| rust != other)
            .map(|((status, body), both)| format!("{status} {}: {both:?}", body.escape_ascii()))
            .collect();
        assert!(differences.is_empty(), "Rust and {name}:\n{}", differences.join("\n"));
    }

    let seen: BTreeSet<&str> = rust.iter().map(|(code, _)| code.as_str()).collect();
    let impossible = [code::NETWORK_ERROR, "CARD_DECLINED", "constructor"];
    let possible = CODES.into_iter().filter(|code| !impossible.contains(code)).chain(["ok"]);
    assert_eq!(seen, possible.collect());
}
