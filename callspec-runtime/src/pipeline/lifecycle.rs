//! Counting the calls of a server, so that it can stop without losing work.

use std::collections::BTreeSet;
use std::io;
use std::pin::{Pin, pin};
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, Weak};
use std::task::{Context, Poll};
use std::time::Duration;

use futures_util::future::{Either, select};
use tokio::time::{sleep, timeout};
use tokio_util::sync::{CancellationToken, WaitForCancellationFutureOwned};

use super::{Endpoint, Settings, lock};

/// Enough for a server to drop a call whose connection it has closed, or to write a last reply.
const MOMENT: Duration = Duration::from_secs(1);

/// Every server of the process, for [`drain`].
static SERVERS: Mutex<Vec<Weak<Lifecycle>>> = Mutex::new(Vec::new());

#[derive(Default)]
pub(crate) struct Lifecycle {
    /// The calls that are waiting for something while their callers wait for them.
    attended: AtomicUsize,
    /// The serial numbers of the calls that go on without their callers.
    abandoned: Mutex<BTreeSet<u64>>,
    next_serial: AtomicU64,
    /// Cancelled when open streams are to end.
    streams: CancellationToken,
}

impl Lifecycle {
    pub(super) fn new() -> Arc<Self> {
        let (lifecycle, mut servers) = (Arc::default(), lock(&SERVERS));
        servers.retain(|server| server.strong_count() > 0);
        servers.push(Arc::downgrade(&lifecycle));
        lifecycle
    }

    pub(super) fn end_of_streams(&self) -> Stopping {
        Stopping::at(&self.streams)
    }

    fn is_unattended(&self) -> bool {
        self.attended.load(Ordering::SeqCst) == 0
    }
}

/// Counts a call whose caller waits for it.
pub(crate) struct Attended(Arc<Lifecycle>);

impl Attended {
    pub(crate) fn new(lifecycle: &Arc<Lifecycle>) -> Self {
        lifecycle.attended.fetch_add(1, Ordering::SeqCst);
        Self(Arc::clone(lifecycle))
    }
}

impl Drop for Attended {
    fn drop(&mut self) {
        self.0.attended.fetch_sub(1, Ordering::SeqCst);
    }
}

/// Counts a call that goes on without its caller, for its server and against its route's limit.
pub(super) struct Abandoned {
    endpoint: Arc<Endpoint>,
    serial: u64,
}

impl Abandoned {
    pub(super) fn new(endpoint: &Arc<Endpoint>) -> Self {
        let lifecycle = &endpoint.settings.lifecycle;
        let serial = lifecycle.next_serial.fetch_add(1, Ordering::SeqCst);
        lock(&lifecycle.abandoned).insert(serial);
        endpoint.abandoned.fetch_add(1, Ordering::Relaxed);
        Self { endpoint: Arc::clone(endpoint), serial }
    }
}

impl Drop for Abandoned {
    fn drop(&mut self) {
        self.endpoint.abandoned.fetch_sub(1, Ordering::Relaxed);
        lock(&self.endpoint.settings.lifecycle.abandoned).remove(&self.serial);
    }
}

/// Waits for the calls of this process that go on after their callers have gone.
///
/// axum's graceful shutdown waits only for open connections, so call this after it.
/// [`Options::run_until`](crate::Options::run_until) does both, and also ends open streams.
///
/// [`Options::abandoned_timeout`](crate::Options::abandoned_timeout) bounds the wait.
pub async fn drain() {
    let servers: Vec<_> = lock(&SERVERS).iter().filter_map(Weak::upgrade).collect();
    drain_servers(&servers).await;
}

async fn drain_servers(servers: &[Arc<Lifecycle>]) {
    // axum reports a connection as closed a moment before it drops its call. A call that is still
    // attended after that belongs to a server which goes on, and so do those abandoned later.
    _ = timeout(MOMENT, until(|| servers.iter().all(|server| server.is_unattended()))).await;
    let serials: Vec<_> = servers.iter().map(|it| it.next_serial.load(Ordering::SeqCst)).collect();
    for (server, next) in servers.iter().zip(serials) {
        until(|| lock(&server.abandoned).first().is_none_or(|oldest| *oldest >= next)).await;
    }
}

/// Looking again and again spares each call the cost of telling anybody that it has ended.
async fn until(holds: impl Fn() -> bool) {
    while !holds() {
        sleep(Duration::from_millis(5)).await;
    }
}

/// Completes when a server is to stop. See [`Options::run_until`](crate::Options::run_until).
#[derive(Debug)]
pub struct Stopping(Pin<Box<WaitForCancellationFutureOwned>>);

impl Stopping {
    fn at(token: &CancellationToken) -> Self {
        Self(Box::pin(token.clone().cancelled_owned()))
    }
}

impl Future for Stopping {
    type Output = ();

    fn poll(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<()> {
        self.0.as_mut().poll(cx)
    }
}

impl Settings {
    pub(crate) async fn run_until<F: IntoFuture<Output = io::Result<()>>>(
        &self,
        signal: impl Future<Output = ()>,
        serve: impl FnOnce(Stopping) -> F,
    ) -> io::Result<()> {
        let (lifecycle, listening) = (&self.lifecycle, CancellationToken::new());
        let server = serve(Stopping::at(&listening)).into_future();
        // The server would wait for ever on a reader that has stopped reading, so this races it.
        let shut_down = async {
            signal.await;
            listening.cancel();
            sleep(self.shutdown_grace).await;
            lifecycle.streams.cancel();
            _ = timeout(self.abandoned_timeout, until(|| lifecycle.is_unattended())).await;
            sleep(MOMENT).await;
        };
        let served = match select(pin!(server), pin!(shut_down)).await {
            Either::Left((served, _)) => served,
            Either::Right(_) => Ok(()),
        };
        drain_servers(std::slice::from_ref(lifecycle)).await;
        served
    }
}
