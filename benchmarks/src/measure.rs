//! Timing rivals in turns, so that a drifting machine slows them alike.

use std::time::{Duration, Instant};

use axum::Router;
use axum::body::{Body, Bytes};
use axum::extract::Request;
use axum::http::{HeaderValue, StatusCode, Uri, header};
use http_body_util::BodyExt;
use serde_json::Value;
use tokio::runtime::Runtime;
use tower::Service;

use crate::workloads::{TOKEN, Workload};

const ROUNDS: usize = 41;
const ROUND: Duration = Duration::from_millis(12);

pub fn runtime() -> Runtime {
    tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap()
}

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// Each rival gives one figure a round, and gets the median of them.
pub fn in_turns<const N: usize>(rounds: usize, mut figure: impl FnMut(usize) -> f64) -> [f64; N] {
    let rounds: Vec<[f64; N]> = (0..rounds).map(|_| std::array::from_fn(&mut figure)).collect();
    std::array::from_fn(|rival| median(rounds.iter().map(|round| round[rival]).collect()))
}

/// Seconds for one call of each rival. `call` is told whose turn it is.
pub fn seconds<const N: usize>(mut call: impl AsyncFnMut(usize)) -> [f64; N] {
    let runtime = runtime();
    let mut batch = |rival, calls: u32| {
        let start = Instant::now();
        runtime.block_on(async {
            for _ in 0..calls {
                call(rival).await;
            }
        });
        start.elapsed().as_secs_f64() / f64::from(calls)
    };
    let [warm] = in_turns(5, |_| batch(0, 10));
    in_turns(ROUNDS, |rival| batch(rival, (ROUND.as_secs_f64() / warm).ceil() as u32))
}

pub fn request(workload: &Workload) -> Request {
    let request = Request::post(Uri::from_static(workload.path))
        .header(header::CONTENT_TYPE, HeaderValue::from_static("application/json"))
        .header(header::AUTHORIZATION, HeaderValue::from_static(TOKEN));
    request.body(Body::from(workload.body.clone())).unwrap()
}

/// One call in process, from building the request to holding the reply's bytes.
pub async fn call(router: &mut Router, request: Request) -> (StatusCode, Bytes) {
    let Ok(response) = router.call(request).await;
    (response.status(), response.into_body().collect().await.unwrap().to_bytes())
}

/// A reply without the parts that frameworks are free to word differently.
pub fn essence(workload: &Workload, status: u16, body: &[u8]) -> Value {
    let mut reply: Value = serde_json::from_slice(body).unwrap();
    assert_eq!(status, workload.status, "{}: {reply}", workload.name);
    match status {
        400 => reply["errors"] = reply["errors"].as_object().unwrap().len().into(),
        500 => reply["data"]["traceId"] = Value::Null,
        _ => {}
    }
    reply
}

/// Seconds for one call to each router, once they have all given the same answer.
pub fn routers<const N: usize>(workload: &Workload, mut routers: [Router; N]) -> [f64; N] {
    let answers = routers.each_mut().map(|router| {
        let (status, body) = runtime().block_on(call(router, request(workload)));
        essence(workload, status.as_u16(), &body)
    });
    assert!(
        answers.iter().all(|answer| *answer == answers[0]),
        "{}: the answers differ",
        workload.name
    );
    seconds(async |rival| drop(call(&mut routers[rival], request(workload)).await))
}

pub fn time(seconds: f64) -> String {
    match seconds {
        ..1e-5 => format!("{:.0} ns", seconds * 1e9),
        ..1e-2 => format!("{:.1} µs", seconds * 1e6),
        ..1.0 => format!("{:.0} ms", seconds * 1e3),
        _ => format!("{seconds:.2} s"),
    }
}

/// Starts a Markdown table for [`row`].
pub fn table(title: &str, peer: &str) {
    println!("\n| {title} | callspec | {peer} | ratio |\n|---|--:|--:|--:|");
}

/// A ratio over 1 means that callspec is faster.
pub fn row(name: &str, [ours, theirs]: [f64; 2]) {
    println!("| {name} | {} | {} | {:.2}x |", time(ours), time(theirs), theirs / ours);
}

/// The CPU time of the child processes that have ended, from Linux's `/proc`.
pub fn cpu_seconds_of_children() -> f64 {
    const TICKS_PER_SECOND: f64 = 100.0;
    let stat = std::fs::read_to_string("/proc/self/stat").expect("this benchmark needs Linux");
    let fields = stat.rsplit(')').next().unwrap().split_whitespace();
    fields.skip(13).take(2).map(|ticks| ticks.parse::<f64>().unwrap()).sum::<f64>()
        / TICKS_PER_SECOND
}
