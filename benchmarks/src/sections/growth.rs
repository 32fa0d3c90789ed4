//! How the cost of a call grows with its body, for the types on which that is hardest to keep linear.

use std::collections::{BTreeMap, BTreeSet};

use axum::body::Bytes;
use callspec::{Options, Spec, group, route};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::measure::{call, in_turns, request, runtime, time};
use crate::workloads::Workload;

const SIZES: [usize; 2] = [200_000, 2_000_000];
const ROUNDS: usize = 9;

macro_rules! inputs {
    ($($item:item)*) => {
        $(#[derive(Deserialize, JsonSchema)] #[allow(dead_code, reason = "only read")] $item)*
    };
}

macro_rules! wide {
    ($($field:ident)*) => { inputs! { pub struct Wide { id: Id, $($field: Option<u32>),* } } };
}

wide!(a b c d e f g h i j k l m n o p q r s t u v w x y z aa ab ac ad);

inputs! {
    #[serde(untagged)]
    pub enum Id { Number(u64), Text(String) }

    #[derive(PartialEq, Eq, PartialOrd, Ord)]
    pub struct Point { x: u64, y: u64 }

    #[serde(untagged)]
    pub enum Chain {
        Flag { inner: Option<Box<Chain>>, z: bool },
        Count { inner: Option<Box<Chain>>, z: u8 },
    }

    #[serde(untagged)]
    pub enum Json { Number(f64), Text(String), List(Vec<Json>), Object(BTreeMap<String, Json>) }
}

#[group(auth = none)]
mod routes {
    use super::*;

    #[route]
    pub fn rows(input: Vec<Wide>) -> Result<usize, _> {
        Ok(input.len())
    }

    #[route]
    pub fn points(input: BTreeSet<Point>) -> Result<usize, _> {
        Ok(input.len())
    }

    #[route]
    pub fn chain(_input: Chain) -> Result<(), _> {
        Ok(())
    }

    #[route]
    pub fn json(_input: Json) -> Result<(), _> {
        Ok(())
    }
}

/// Items in `depth` lists, until the body has `size` bytes.
fn list(size: usize, depth: usize, item: impl Fn(u64) -> String) -> String {
    let items: Vec<String> = (0..(size / (item(0).len() + 1)) as u64).map(item).collect();
    format!("{}{}{}", "[".repeat(depth), items.join(","), "]".repeat(depth))
}

fn workloads(size: usize) -> [Workload; 6] {
    let workload =
        |name, path, body: String, status| Workload { name, path, body: Bytes::from(body), status };
    let row = |id: &'static str| move |_| format!(r#"{{"id":{id},"a":1,"b":2,"c":3,"d":4,"e":5}}"#);
    let point = |index| format!(r#"{{"x":{0},"y":{0}}}"#, (1 << 63) + index);
    let chain = format!("{}null{}", r#"{"inner":"#.repeat(100), r#","z":1}"#.repeat(100));
    [
        workload("wide rows, first variant", "/v1/rows", list(size, 1, row("1")), 200),
        workload("wide rows, second variant", "/v1/rows", list(size, 1, row(r#""a""#)), 200),
        workload("a set of points above 2^63", "/v1/points", list(size, 1, point), 200),
        workload(
            "variants that share a field, padded",
            "/v1/chain",
            chain + &" ".repeat(size),
            400,
        ),
        workload("a JSON-like enum, 2 deep", "/v1/json", list(size, 2, |_| "1".into()), 200),
        workload("a JSON-like enum, 120 deep", "/v1/json", list(size, 120, |_| "1".into()), 400),
    ]
}

pub fn growth() -> anyhow::Result<()> {
    let spec = Spec::new("Growth", "1").routes(routes::routes());
    let (mut router, runtime) = (spec.mount("/v1", (), Options::default())?, runtime());
    println!("\n| body | status | 200 KB | 2 MB | growth |\n|---|--:|--:|--:|--:|");
    let [small, large] = SIZES.map(workloads);
    for pair in small.iter().zip(&large).map(<[&Workload; 2]>::from) {
        let [short, long] = in_turns(ROUNDS, |size| {
            let (workload, start) = (pair[size], std::time::Instant::now());
            let (status, _) = runtime.block_on(call(&mut router, request(workload)));
            assert_eq!(status, workload.status, "{}", workload.name);
            start.elapsed().as_secs_f64()
        });
        let Workload { name, status, .. } = pair[0];
        println!("| {name} | {status} | {} | {} | {:.1}x |", time(short), time(long), long / short);
    }
    Ok(())
}
