//! A resolver that has started runs to its end.

use std::sync::Arc;
use std::time::Duration;

use axum::extract::State;
use callspec::{Internalize, Options, Outcome, Spec, group, route};
use support::http::{Connection, serve};
use support::log::{Captures, Log};
use tokio::sync::{Notify, mpsc};

#[derive(Clone)]
pub struct Bank {
    events: mpsc::UnboundedSender<String>,
    go_on: Arc<Notify>,
}

#[group(auth = none)]
mod transfers {
    use super::*;

    #[route]
    pub async fn transfer(State(bank): State<Bank>) -> Result<(), _> {
        bank.events.send("debit".into()).unwrap();
        bank.go_on.notified().await;
        tracing::info!("credited");
        bank.events.send("credit".into()).unwrap();
        Err("no receipt").internal()?
    }

    #[route(cancellable)]
    pub async fn search(state: State<Bank>) -> Result<(), _> {
        transfer(state).await.map_err(TransferFailure::widen)
    }
}

/// Starts a call, and hangs up after its first step. It returns once the server has noticed.
async fn hang_up(route: &str, options: Options) -> (mpsc::UnboundedReceiver<String>, Arc<Notify>) {
    let (sender, mut events) = mpsc::unbounded_channel();
    let bank = Bank { events: sender.clone(), go_on: Arc::default() };
    let options = options.on_call(move |report| {
        assert!(report.abandoned);
        sender.send(report.outcome.as_str().into()).unwrap();
    });
    let app = Spec::new("Bank", "1")
        .routes(transfers::routes())
        .mount("/v1", bank.clone(), options)
        .unwrap();
    let mut connection = Connection::open(serve(app).await).await;
    connection.send(route, "{}").await;
    assert_eq!(events.recv().await.unwrap(), "debit");

    tokio::io::AsyncWriteExt::shutdown(&mut connection.0).await.unwrap();
    assert_eq!(tokio::io::copy(&mut connection.0, &mut tokio::io::sink()).await.unwrap(), 0);
    (events, bank.go_on)
}

#[tokio::test]
async fn the_work_goes_on_in_its_span_and_a_later_fault_is_captured() {
    let (log, captures) = (Log::start(), Captures::default());
    let (mut events, go_on) =
        hang_up("/v1/transfer", Options::default().capture(captures.clone())).await;
    go_on.notify_one();
    callspec::drain().await;
    assert_eq!(
        [events.try_recv().unwrap(), events.try_recv().unwrap()],
        ["credit", Outcome::Internal.as_str()]
    );
    assert_eq!(captures.all(), ["no receipt"]);
    assert!(log.line("credited").contains("http.route=/v1/transfer"));
    assert!(log.line("callspec: method=").contains("abandoned=true"));
}

#[tokio::test]
async fn a_route_can_opt_in_to_being_cancelled() {
    let captures = Captures::default();
    let (mut events, _) = hang_up("/v1/search", Options::default().capture(captures.clone())).await;
    assert_eq!(events.recv().await.unwrap(), Outcome::Cancelled.as_str());
    assert!(captures.all().is_empty());
}

#[tokio::test]
async fn abandoned_work_that_never_ends_is_stopped_and_captured() {
    let captures = Captures::default();
    let options =
        Options::default().capture(captures.clone()).abandoned_timeout(Duration::from_millis(10));
    let (mut events, _) = hang_up("/v1/transfer", options).await;
    assert_eq!(events.recv().await.unwrap(), Outcome::Internal.as_str());
    assert_eq!(
        captures.all(),
        ["the client hung up, and 10ms later the resolver was stopped unfinished"]
    );
}
