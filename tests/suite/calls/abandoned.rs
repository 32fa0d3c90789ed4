//! Work that outlives its caller is bounded, keeps its middleware, and is truly reported.

use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::middleware::{Next, from_fn};
use callspec::{Options, Spec, group, route};
use support::http::{Connection, post, request, serve};
use support::log::Log;
use tokio::sync::watch;
use tokio::time::sleep;
use tower::limit::GlobalConcurrencyLimitLayer;
use tower_http::timeout::TimeoutLayer;

use super::{Journal, begin, tool_message, until};

tokio::task_local! {
    static TENANT: &'static str;
}

#[derive(Clone, Default)]
pub struct Bank {
    journal: Journal,
    is_open: Arc<watch::Sender<bool>>,
}

#[group(auth = none)]
mod routes {
    use super::*;

    #[route(mcp)]
    pub async fn transfer(State(bank): State<Bank>) -> Result<(), _> {
        bank.journal.note("debit");
        bank.is_open.subscribe().wait_for(|is_open| *is_open).await.unwrap();
        bank.journal.note(format!("credit{}", TENANT.try_get().unwrap_or_default()));
        Ok(())
    }

    #[route(timeout = Duration::from_secs(1))]
    pub async fn hasty_transfer(state: State<Bank>) -> Result<(), _> {
        transfer(state).await.map_err(TransferFailure::widen)
    }

    #[route]
    pub fn ping() -> Result<(), _> {
        Ok(())
    }
}

impl Bank {
    fn app(&self, options: Options) -> Router {
        Spec::new("Bank", "1").routes(routes::routes()).mount("/v1", self.clone(), options).unwrap()
    }

    /// The middleware has a task-local and a last step of its own.
    fn layered_app(&self) -> Router {
        let (options, journal) = (self.journal.options(), self.journal.clone());
        let scope = from_fn(move |request: Request, next: Next| {
            let journal = journal.clone();
            async move {
                let response = TENANT.scope(" for acme", next.run(request)).await;
                journal.note(format!("commit {}", response.status().as_u16()));
                response
            }
        });
        // A second layer further in, as a library might bring, must not take the first one's place.
        self.app(options.clone())
            .layer(options.layer())
            .layer(scope)
            .layer(GlobalConcurrencyLimitLayer::new(4))
            .layer(options.layer())
    }
}

#[tokio::test]
async fn two_thousand_hang_ups_leave_no_more_than_the_limit_running() {
    let bank = Bank::default();
    let (app, journal) = (bank.app(bank.journal.options().logging(false)), &bank.journal);
    let address = serve(app.clone()).await;
    for hung_up in 1..=2000 {
        let mut connection = Connection::open(address).await;
        connection.send("/v1/transfer", "{}").await;
        if hung_up > 256 {
            assert_eq!(connection.receive().await.json()["error"], "SERVICE_UNAVAILABLE");
            continue;
        }
        journal.wait_for("debit", hung_up).await;
        // The server closes its own end once it has noticed.
        tokio::io::AsyncWriteExt::shutdown(&mut connection.0).await.unwrap();
        tokio::io::copy(&mut connection.0, &mut tokio::io::sink()).await.unwrap();
    }
    assert_eq!((journal.count("debit"), post(&app, "ping", "{}").await.status), (256, 200));

    bank.is_open.send_replace(true);
    journal.wait_for("undelivered -", 256).await;
    assert_eq!((journal.count("credit"), post(&app, "transfer", "{}").await.status), (256, 200));
}

#[tokio::test(start_paused = true)]
async fn under_the_layer_the_whole_stack_runs_to_its_end() {
    let message = tool_message("transfer", &serde_json::json!({}));
    for (path, body) in
        [("/v1/transfer", "{}"), ("/v1/mcp", &message), ("/v1/mcp", &format!("[{message}]"))]
    {
        let bank = Bank::default();
        drop(begin(&bank.layered_app(), request(path), body));
        bank.is_open.send_replace(true);
        bank.journal.wait_for("commit 200", 1).await;
        assert_eq!(bank.journal.all(), ["debit", "credit for acme", "undelivered -", "commit 200"]);
    }
}

#[tokio::test(start_paused = true)]
async fn under_the_layer_abandoned_calls_keep_their_permits() {
    let bank = Bank::default();
    let app = bank.layered_app();
    for _ in 0..200 {
        drop(begin(&app, request("/v1/transfer"), "{}"));
    }
    bank.is_open.send_replace(true);
    bank.journal.wait_for("commit 200", 4).await;
    assert_eq!(
        ["debit", "credit for acme", "cancelled -"].map(|entry| bank.journal.count(entry)),
        [4, 4, 196]
    );
}

#[tokio::test(start_paused = true)]
async fn under_the_layer_a_timed_out_call_keeps_its_middleware() {
    let bank = Bank::default();
    assert_eq!(post(&bank.layered_app(), "hastyTransfer", "{}").await.status, 503);
    bank.is_open.send_replace(true);
    bank.journal.wait_for("commit 200", 1).await;
    assert_eq!(
        bank.journal.all(),
        ["debit", "credit for acme", "timed_out SERVICE_UNAVAILABLE", "commit 200"]
    );
}

#[tokio::test(start_paused = true)]
async fn a_success_after_a_timeout_layer_has_answered_is_undelivered() {
    let (log, bank) = (Log::start(), Bank::default());
    let timeout =
        TimeoutLayer::with_status_code(StatusCode::SERVICE_UNAVAILABLE, Duration::from_secs(1));
    let app = bank.app(bank.journal.options()).layer(timeout);
    assert_eq!(post(&app, "transfer", "{}").await.status, 503);
    bank.is_open.send_replace(true);
    bank.journal.wait_for("undelivered -", 1).await;
    assert!(log.line("callspec: method=").contains("abandoned=true outcome=undelivered"));
}

#[tokio::test]
async fn stopping_waits_for_abandoned_work_and_not_for_another_server() {
    let (ours, other, options) = (Bank::default(), Bank::default(), Options::default());
    let _live = begin(&other.app(Options::default()), request("/v1/transfer"), "{}");
    drop(begin(&ours.app(options.clone()), request("/v1/transfer"), "{}"));
    let stopping = tokio::spawn(async move {
        options
            .run_until(async {}, async |stop| {
                stop.await;
                Ok(())
            })
            .await
            .unwrap();
        callspec::drain().await;
    });
    sleep(Duration::from_millis(50)).await;
    assert!(!stopping.is_finished());
    ours.is_open.send_replace(true);
    until(|| stopping.is_finished()).await;
    assert_eq!((ours.journal.count("credit"), other.journal.all()), (1, vec!["debit".to_owned()]));
    other.is_open.send_replace(true);
}
