//! Waiting, at shutdown, for calls whose clients have gone.

use std::pin::pin;
use std::sync::atomic::{AtomicUsize, Ordering};

use tokio::sync::Notify;

static IN_FLIGHT: AtomicUsize = AtomicUsize::new(0);
static DRAINING: AtomicUsize = AtomicUsize::new(0);
static IDLE: Notify = Notify::const_new();

/// Waits until no call of this process is running, including those whose clients hung up.
///
/// axum's graceful shutdown waits only for open connections, so call this after it:
///
/// ```no_run
/// # async fn serve(listener: tokio::net::TcpListener, app: axum::Router) -> std::io::Result<()> {
/// # let signal = async {};
/// axum::serve(listener, app).with_graceful_shutdown(signal).await?;
/// callspec::drain().await;
/// # Ok(()) }
/// ```
///
/// [`Options::abandoned_timeout`](crate::Options::abandoned_timeout) bounds the wait.
pub async fn drain() {
    let _draining = Draining::new();
    loop {
        let mut idle = pin!(IDLE.notified());
        idle.as_mut().enable();
        if IN_FLIGHT.load(Ordering::SeqCst) == 0 {
            return;
        }
        idle.await;
    }
}

/// Counts a call from its first wait, not from the hang-up: axum reports a connection as closed
/// a moment before it drops the call, and [`drain`] must not slip through that gap.
pub(super) struct InFlight(());

impl InFlight {
    pub(super) fn new() -> Self {
        IN_FLIGHT.fetch_add(1, Ordering::SeqCst);
        Self(())
    }
}

impl Drop for InFlight {
    fn drop(&mut self) {
        if IN_FLIGHT.fetch_sub(1, Ordering::SeqCst) == 1 && DRAINING.load(Ordering::SeqCst) > 0 {
            IDLE.notify_waiters();
        }
    }
}

/// Spares calls the lock inside [`Notify`] while nobody waits.
struct Draining(());

impl Draining {
    fn new() -> Self {
        DRAINING.fetch_add(1, Ordering::SeqCst);
        Self(())
    }
}

impl Drop for Draining {
    fn drop(&mut self) {
        DRAINING.fetch_sub(1, Ordering::SeqCst);
    }
}
