//! A real server process, when clients hang up, send costly bodies, or just keep coming.

use std::collections::HashSet;
use std::net::SocketAddr;
use std::process::Command;
use std::time::{Duration, Instant};

use serde_json::json;
use support::http::{Answer, Connection};
use support::nginx::Nginx;
use support::process::Server;
use tokio::io::AsyncWriteExt;
use tokio::task::JoinSet;
use tokio::time::sleep;

const FULL: usize = 2 << 20;

/// It is killed if it takes over 256 MiB of memory, or this many seconds of CPU time.
fn ledger(cpu_seconds: usize) -> Server {
    let capped = format!("ulimit -d 262144 && ulimit -t {cpu_seconds} && exec \"$0\"");
    Server::start(
        Command::new("sh")
            .args(["-c", &capped, env!("CARGO_BIN_EXE_ledger")])
            .env("RUST_BACKTRACE", "0"),
    )
}

async fn call(address: SocketAddr, route: &str, body: impl ToString) -> Answer {
    let mut connection = Connection::open(address).await;
    connection.send(&format!("/v1/{route}"), &body.to_string()).await;
    connection.receive().await
}

#[tokio::test]
async fn every_write_that_started_is_whole_after_1000_hang_ups_and_sigterm() {
    let mut server = ledger(60);
    for batch in 0..10 {
        let mut clients = Vec::new();
        for id in batch * 100..(batch + 1) * 100 {
            clients.push(Connection::open(server.address).await);
            clients.last_mut().unwrap().send("/v1/transfer", &id.to_string()).await;
        }
        while server.log().matches("debit").count() < (batch + 1) * 100 {
            sleep(Duration::from_millis(5)).await;
        }
    }
    assert!(!server.log().contains("credit") && server.terminate().success());
    let log = server.log();
    let credited: HashSet<&str> =
        log.lines().filter_map(|line| line.strip_prefix("credit ")).collect();
    assert_eq!(credited.len(), 1000);
}

#[tokio::test]
async fn without_a_subscriber_the_cause_goes_to_standard_error() {
    let server = ledger(60);
    let id = call(server.address, "act", json!("fail")).await.trace_id();
    assert!(server.log().contains(&format!(
        "internal error trace_id=\"{id}\" cause=\"planted-secret in an error\""
    )));
}

/// Sends `chunk` after `chunk`, with a pause after each, until the server answers.
async fn endless(address: SocketAddr, chunk: String, pause: Duration) -> Answer {
    let mut connection = Connection::open(address).await;
    connection.send_head("/v1/strict", "transfer-encoding: chunked", "").await;
    let (socket, chunk) = (connection.0.get_mut(), format!("{:x}\r\n{chunk}\r\n", chunk.len()));
    while socket.write_all(chunk.as_bytes()).await.is_ok()
        && tokio::time::timeout(pause, socket.peek(&mut [0])).await.is_err()
    {}
    connection.receive().await
}

#[tokio::test]
async fn costly_bodies_are_refused_while_ordinary_calls_are_served() {
    let server = ledger(60);
    let (address, mut refusals) = (server.address, JoinSet::new());
    refusals.spawn(async move {
        endless(address, " ".into(), Duration::from_millis(100)).await.errors(408)
    });
    refusals.spawn(async move {
        endless(address, " ".repeat(1 << 16), Duration::from_millis(1)).await.errors(413)
    });
    for body in [
        "[".repeat(100_000),
        format!(r#"{{"set":[{}0]}}"#, "-1,".repeat(FULL / 3 - 10)),
        json!({ "slug": "a".repeat(FULL - 20) + "!" }).to_string(),
        json!({ "set": (0..300_000).chain([299_999]).collect::<Vec<u32>>() }).to_string(),
    ] {
        refusals.spawn(async move { call(address, "strict", body).await.errors(400) });
    }
    while !refusals.is_empty() {
        assert_eq!(call(address, "act", json!("succeed")).await.status, 200);
        if let Some(errors) = refusals.try_join_next() {
            assert!((1..=100).contains(&errors.unwrap().as_object().unwrap().len()));
        }
        sleep(Duration::from_millis(20)).await;
    }
}

/// Makes these many calls, and gives the trace ids that it saw.
async fn soak_client(proxy: SocketAddr, seed: usize, calls: usize) -> Vec<String> {
    let (mut rng, mut ids) = (fastrand::Rng::with_seed(seed as u64), Vec::new());
    let mut connection = Connection::open(proxy).await;
    for _ in 0..calls {
        let (body, status, code) = match rng.u8(..100) {
            0 => {
                let mut leaver = Connection::open(proxy).await;
                leaver.send("/v1/act", "\"dawdle\"").await;
                sleep(Duration::from_millis(10)).await;
                continue;
            }
            1..5 => ("\"panic\"", 500, json!("INTERNAL_ERROR")),
            5..10 => ("\"fail\"", 500, json!("INTERNAL_ERROR")),
            10..20 => ("[\"planted-secret\"]", 400, json!("VALIDATION_ERROR")),
            20..25 => ("{planted-secret", 400, json!("VALIDATION_ERROR")),
            25..40 => ("\"refuse\"", 402, json!("OVERDRAWN")),
            _ => ("\"succeed\"", 200, json!(null)),
        };
        connection.send("/v1/act", body).await;
        let answer = connection.receive().await;
        assert_eq!((answer.status, &answer.json()["error"]), (status, &code));
        assert!(!format!("{answer:?}").contains("planted-secret"), "{answer:?}");
        ids.extend((status == 500).then(|| answer.trace_id()));
    }
    ids
}

fn resident_kib(server: &Server) -> usize {
    let output =
        Command::new("ps").args(["-o", "rss=", "-p", &server.id().to_string()]).output().unwrap();
    String::from_utf8(output.stdout).unwrap().trim().parse().unwrap()
}

/// `SOAK_CALLS=1000000` makes it the long form.
#[tokio::test]
async fn soak() {
    const CLIENTS: usize = 40;
    const PHASES: usize = 5;
    let calls: usize = std::env::var("SOAK_CALLS").map_or(40_000, |calls| calls.parse().unwrap());
    let mut servers = [ledger(1800), ledger(1800)];
    let upstream = format!(
        "upstream ledger {{ server {}; server {}; keepalive 64; }}",
        servers[0].address, servers[1].address
    );
    let location = "location / { proxy_pass http://ledger; proxy_http_version 1.1; proxy_set_header Connection ''; }";
    let nginx = Nginx::start(&upstream, &format!("keepalive_requests {calls}; {location}"));

    let (start, mut ids, mut memory) = (Instant::now(), Vec::new(), Vec::new());
    for phase in 0..PHASES {
        let client =
            |client| soak_client(nginx.address, phase * CLIENTS + client, calls / PHASES / CLIENTS);
        ids.extend((0..CLIENTS).map(client).collect::<JoinSet<_>>().join_all().await.concat());
        memory.push(servers.each_ref().map(resident_kib));
    }
    println!(
        "{calls} calls in {:.0?}, {} trace ids, resident KiB after each fifth: {memory:?}",
        start.elapsed(),
        ids.len()
    );
    assert_eq!(ids.iter().collect::<HashSet<_>>().len(), ids.len());

    let mut all_faults = 0;
    for (index, server) in servers.iter_mut().enumerate() {
        assert!(
            memory[PHASES - 1][index] < memory[0][index] + 2048 && server.terminate().success()
        );
        let log = server.log();
        let summary = log.lines().last().unwrap();
        let faults: usize = summary.split(' ').next().unwrap().parse().unwrap();
        println!("{summary}");
        assert_eq!(summary, format!("{faults} faults, {faults} captures"));
        assert!(faults > ids.len() / 4);
        all_faults += faults;
    }
    // Beyond those whose ids were seen, there are the faults of clients that had hung up.
    assert!(all_faults > ids.len());
}
