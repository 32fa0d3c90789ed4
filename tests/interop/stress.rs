//! A real server process, when clients hang up, send costly bodies, or just keep coming.

use std::collections::HashSet;
use std::net::SocketAddr;
use std::process::Command;
use std::time::{Duration, Instant};

use serde_json::json;
use support::http::{Answer, Connection};
use support::nginx::Nginx;
use support::process::Server;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt};
use tokio::task::JoinSet;
use tokio::time::sleep;

const FULL: usize = 2 << 20;

/// It is killed if it takes over 256 MiB of memory, or this many seconds of CPU time.
fn ledger(cpu_seconds: usize) -> Server {
    ledger_after(&format!("ulimit -t {cpu_seconds}"))
}

fn ledger_after(commands: &str) -> Server {
    let capped = format!("ulimit -d 262144 && {commands} && exec \"$0\"");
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

#[tokio::test]
async fn five_thousand_idle_streams_are_small_and_end_on_sigterm() {
    const STREAMS: usize = 5000;
    let (mut server, mut clients) = (ledger(60), Vec::new());
    for _ in 0..STREAMS {
        let mut client = Connection::open(server.address).await;
        client.send("/v1/act", "\"succeed\"").await;
        assert_eq!(client.receive().await.status, 200);
        clients.push(client);
    }
    let with_connections = resident_kib(&server);
    for client in &mut clients {
        client.send("/v1/watch", "{}").await;
        let mut lines = (&mut client.0).lines();
        while lines.next_line().await.unwrap().unwrap() != "data: 0" {}
    }
    let bytes_each = (resident_kib(&server) - with_connections) * 1024 / STREAMS;
    println!("an idle stream takes {bytes_each} bytes");
    assert!(bytes_each < 20_000);

    assert!(server.terminate().success());
    for mut client in clients {
        let mut rest = String::new();
        client.0.read_to_string(&mut rest).await.unwrap();
        assert!(
            rest.contains("event: failure\ndata: {\"error\":\"SERVICE_UNAVAILABLE\""),
            "{rest}"
        );
    }
    assert!(server.log().contains("0 faults, 0 captures"));
}

/// Sends `start`, and then `filler` so many times.
async fn upload(address: SocketAddr, start: &str, filler: &str, times: usize) -> Answer {
    let mut connection = Connection::open(address).await;
    let length = start.len() + filler.len() * times;
    let head = format!("content-type: multipart/form-data; boundary=B\r\ncontent-length: {length}");
    let request = format!("POST /v1/store HTTP/1.1\r\nhost: x\r\n{head}\r\n\r\n{start}");
    for piece in std::iter::once(request.as_str()).chain(std::iter::repeat_n(filler, times)) {
        connection.0.write_all(piece.as_bytes()).await.unwrap();
    }
    connection.receive().await
}

const FILE: &str = "--B\r\nContent-Disposition: form-data; name=\"files\"; filename=\"a\"\r\n\r\n";

#[tokio::test]
async fn a_disk_that_fills_up_is_a_captured_500_and_leaves_no_file() {
    let folder = tempfile::TempDir::new().unwrap();
    // No file may grow beyond a few MiB, and a write that would is an error and not a signal.
    let server = ledger_after(&format!(
        "trap '' XFSZ && ulimit -f 4096 && export TMPDIR={}",
        folder.path().display()
    ));
    let id = upload(server.address, FILE, &"x".repeat(1 << 20), 20).await.trace_id();
    assert!(
        server.log().contains(&id) && server.log().contains("an upload cannot be written to disk")
    );
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[tokio::test]
async fn endless_framing_and_ten_thousand_parts_take_little_memory() {
    let server = ledger(10);
    let framing =
        upload(server.address, "--B\r\nContent-Disposition: ", &"x".repeat(1 << 20), 60).await;
    let parts =
        upload(server.address, "", &format!("{FILE}{}\r\n", "x".repeat(5000)), 10_000).await;
    assert_eq!([framing.status, parts.status], [413; 2]);
    assert!(resident_kib(&server) < 40 << 10);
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
