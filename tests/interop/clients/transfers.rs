//! Streams and large files, between the Rust client and a server process.

use std::process::Command;
use std::time::Duration;
use std::{env, fs};

use callspec::client::{Client, OutgoingFile, Step};
use support::nginx::Nginx;
use support::office::files::Note;
use support::office::files::routes::{AttachRoute, ExportBrokenRoute, ExportLargeRoute};
use support::office::streams::Pace;
use support::office::streams::routes::TicksRoute;
use support::process::Server;

use super::apart;

fn server() -> Server {
    Server::start(&mut Command::new(env!("CARGO_BIN_EXE_gallery")))
}

/// nginx as it comes: it buffers replies, and speaks HTTP/1.0 to the server.
fn behind_nginx(server: &Server) -> (Nginx, Client) {
    let nginx =
        Nginx::start("", &format!("location / {{ proxy_pass http://{}; }}", server.address));
    let client = Client::new(format!("http://{}/office", nginx.address)).unwrap();
    (nginx, client.with_token("ann"))
}

#[tokio::test]
async fn behind_nginx_an_event_comes_at_once_and_a_killed_server_is_a_network_error() {
    let server = server();
    let (_nginx, client) = behind_nginx(&server);
    // The second event is an hour away, and the first keep-alive is beyond this timeout.
    let client = client.with_idle_timeout(Duration::from_secs(14));
    let mut ticks = client.stream(TicksRoute, &Pace { milliseconds: 3_600_000 }).await.unwrap();
    assert!(matches!(ticks.next().await, Some(Ok(Step::Event(first))) if first.number == 1));

    drop(server);
    let error = ticks.finish(drop).await.unwrap_err();
    assert_eq!(error.to_string(), "NETWORK_ERROR: no complete response came");
}

#[tokio::test]
async fn behind_nginx_a_download_is_whole_or_a_failure() {
    let server = server();
    let (_nginx, client) = behind_nginx(&server);
    let whole = client.download(ExportLargeRoute, &3).await.unwrap().bytes().await.unwrap();
    assert_eq!(whole.len(), 3 << 20);
    // On HTTP/1.0 the server holds the file back until it has all of it.
    let error = client.download(ExportBrokenRoute, &()).await.unwrap_err();
    assert_eq!(error.code(), "INTERNAL_ERROR");
}

fn assert_peak_is_under_50_mb(who: &str, process: u32) {
    let status = fs::read_to_string(format!("/proc/{process}/status")).unwrap();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"));
    let bytes = peak.unwrap().trim().parse::<u64>().unwrap() * 1024;
    println!("the {who} peaked at {:.1} MB", bytes as f64 / 1e6);
    assert!(bytes < 50_000_000);
}

/// `CALLSPEC_TEST_FILE_MIB=2048` tries 2 GiB.
#[tokio::test]
async fn a_large_file_goes_up_and_down_in_flat_memory() {
    let Some(base_url) = apart::base_url() else {
        let server = server();
        apart::run_again(&format!("http://{}/office", server.address), &[]).await;
        return assert_peak_is_under_50_mb("server", server.id());
    };
    let mebibytes: u16 = env::var("CALLSPEC_TEST_FILE_MIB").map_or(200, |it| it.parse().unwrap());
    let (folder, size) = (tempfile::tempdir().unwrap(), u64::from(mebibytes) << 20);
    let (client, path) =
        (Client::new(base_url).unwrap().with_token("ann"), folder.path().join("x"));

    let file = client.download(ExportLargeRoute, &mebibytes).await.unwrap();
    assert_eq!(file.save(&path).await.unwrap(), size);
    let route = AttachRoute.with_files(OutgoingFile::path(&path), None, Vec::new());
    let scan = client.call(route, &Note::default()).await.unwrap().scan;
    assert_eq!((scan.size, scan.start), (size, "x".repeat(64)));
    assert_peak_is_under_50_mb("client", std::process::id());
}
