//! A call that is refused before its body is read costs the next call nothing.

use std::collections::BTreeMap;
use std::process::Command;

use axum::http::request::Parts;
use callspec::client::Client;
use callspec::{Authenticate, Failure, Options, route};
use futures_util::future::join_all;
use support::http::{mount_with, serve};
use support::nginx::Nginx;

struct Member;

impl Authenticate<()> for Member {
    async fn authenticate(token: &str, _: &Parts, (): &()) -> Result<Option<Self>, Failure> {
        Ok((token == "good").then_some(Self))
    }
}

#[route(auth = Member, body_limit = 500_100)]
fn store(input: String) -> Result<usize, _> {
    Ok(input.len())
}

const ROUNDS: usize = 500;

/// A token, the size of the body, and the status that refuses them.
const REFUSED: [(&str, usize, u16); 2] = [("bad", 500_000, 401), ("good", 501_000, 413)];

/// How often each pair of statuses came, for a refused call and the next. 0 is a network error.
type Tally = BTreeMap<String, usize>;

async fn from_rust(base_url: &str, token: &str, size: usize) -> Tally {
    let (client, mut tally) = (Client::new(base_url).unwrap(), Tally::new());
    let status = async |token, body: &String| {
        client.with_token(token).call(StoreRoute, body).await.map_or_else(|it| it.status(), |_| 200)
    };
    let (large, small) = ("x".repeat(size), "x".to_owned());
    for _ in 0..ROUNDS {
        let pair = format!("{} {}", status(token, &large).await, status("good", &small).await);
        *tally.entry(pair).or_default() += 1;
    }
    tally
}

const SCRIPT: &str = r#"
const [baseUrl, token, size, rounds] = process.argv.slice(1);
async function status(token, text) {
  const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
  try {
    const response = await fetch(`${baseUrl}/store`, { method: "POST", headers, body: `"${text}"` });
    await response.text();
    return response.status;
  } catch {
    return 0;
  }
}
const tally = {};
for (let round = 0; round < rounds; round++) {
  const pair = `${await status(token, "x".repeat(size))} ${await status("good", "x")}`;
  tally[pair] = (tally[pair] ?? 0) + 1;
}
console.log(JSON.stringify(tally));
"#;

async fn from_node(base_url: &str, token: &str, size: usize) -> Tally {
    let mut node = Command::new("node");
    node.args(["--input-type=module", "-e", SCRIPT, base_url, token]);
    node.args([size, ROUNDS].map(|number| number.to_string()));
    let output = tokio::task::spawn_blocking(move || node.output()).await.unwrap();
    serde_json::from_slice(&output.expect("this test needs Node").stdout).unwrap()
}

async fn assert_none_is_lost(base_url: String) {
    let check = async |(token, size, status)| {
        let expected = Tally::from([(format!("{status} 200"), ROUNDS)]);
        let (rust, node) =
            tokio::join!(from_rust(&base_url, token, size), from_node(&base_url, token, size));
        assert_eq!((&rust, &node), (&expected, &expected), "from Rust and Node, at {base_url}");
    };
    join_all(REFUSED.map(&check)).await;
}

async fn server() -> std::net::SocketAddr {
    serve(mount_with(StoreRoute, Options::default().logging(false))).await
}

#[tokio::test(flavor = "multi_thread")]
async fn directly() {
    assert_none_is_lost(format!("http://{}/v1", server().await)).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn behind_nginx() {
    let app = server().await;
    let nginx = Nginx::start(
        &format!("upstream kept {{ server {app}; keepalive 4; }}"),
        &format!(
            "location /plain/ {{ proxy_pass http://{app}/v1/; }}
            location /kept/ {{ proxy_pass http://kept/v1/; proxy_http_version 1.1; proxy_set_header Connection ''; }}"
        ),
    );
    let base_urls =
        ["plain", "kept"].map(|location| format!("http://{}/{location}", nginx.address));
    join_all(base_urls.map(assert_none_is_lost)).await;
}
