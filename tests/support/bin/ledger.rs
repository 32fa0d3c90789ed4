//! A server to put under stress. It has no log subscriber, and stops on SIGTERM as a real one should.

use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use axum::extract::State;
use callspec::{CallInfo, ConsoleCapture, ErrorCapture, Internal, Internalize, Options, Spec};
use callspec::{Events, Upload, define_errors, fail, group, route};
use tokio::signal::unix::{SignalKind, signal};
use tokio::sync::watch;

#[derive(Default)]
struct Counts {
    faults: AtomicU64,
    captures: AtomicU64,
    stopping: watch::Sender<bool>,
}

#[derive(serde::Deserialize, schemars::JsonSchema)]
struct Strict {
    #[schemars(regex(pattern = "^(a+)+$"))]
    slug: Option<String>,
    set: Option<HashSet<u32>>,
}

define_errors! {
    #[error(status = 402)]
    struct Overdrawn;
}

#[group(auth = none)]
mod ledger {
    use super::*;

    /// Its second step comes only after the server has been told to stop.
    #[route]
    async fn transfer(input: u32, State(counts): State<Arc<Counts>>) -> Result<(), _> {
        eprintln!("debit {input}");
        counts.stopping.subscribe().wait_for(|stopping| *stopping).await.internal()?;
        tokio::time::sleep(Duration::from_millis(200)).await;
        eprintln!("credit {input}");
        Ok(())
    }

    #[route(errors(Overdrawn))]
    async fn act(input: String, State(counts): State<Arc<Counts>>) -> Result<String, _> {
        match input.as_str() {
            "succeed" => return Ok(input),
            "refuse" => fail!(Overdrawn),
            _ => counts.faults.fetch_add(1, Relaxed),
        };
        if input == "dawdle" {
            tokio::time::sleep(Duration::from_millis(30)).await;
        }
        assert!(input != "panic", "planted-secret in a panic");
        Err("planted-secret in an error").internal()?
    }

    #[route]
    async fn watch(events: Events<u8>) -> Result<(), _> {
        events.send(0).await?;
        Ok(events.forward(futures_util::stream::pending()).await?)
    }

    #[route(body_limit = 1 << 30)]
    async fn store(files: Vec<Upload>) -> Result<u64, _> {
        Ok(files.iter().map(Upload::len).sum())
    }

    #[route]
    async fn strict(input: Strict) -> Result<bool, _> {
        Ok(input.slug.is_some() || input.set.is_some())
    }
}

#[tokio::main(worker_threads = 2)]
async fn main() -> anyhow::Result<()> {
    std::panic::set_hook(Box::new(|_| {}));
    let counts = Arc::new(Counts::default());
    let capture = {
        let counts = Arc::clone(&counts);
        move |error: &Internal, call: &CallInfo| {
            counts.captures.fetch_add(1, Relaxed);
            ConsoleCapture.capture(error, call)
        }
    };
    let options = Options::default().capture(capture).body_timeout(Duration::from_secs(5));
    let options = options.abandoned_limit(1000).shutdown_grace(Duration::from_secs(1));
    let app = Spec::new("Ledger", "1").routes(ledger::routes()).mount(
        "/v1",
        Arc::clone(&counts),
        options.clone(),
    )?;

    let mut terminate = signal(SignalKind::terminate())?;
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await?;
    println!("http://{}/v1", listener.local_addr()?);
    let signal = async {
        terminate.recv().await;
        counts.stopping.send_replace(true);
    };
    options
        .run_until(signal, |stop| axum::serve(listener, app).with_graceful_shutdown(stop))
        .await?;
    eprintln!("{} faults, {} captures", counts.faults.load(Relaxed), counts.captures.load(Relaxed));
    Ok(())
}
