//! A limit on guessing passwords.

use std::net::IpAddr;
use std::num::NonZeroU32;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use callspec::err::{self, TooManyRequests};
use governor::clock::Clock;
use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter};

const TRIES_PER_MINUTE: NonZeroU32 = NonZeroU32::new(10).unwrap();
const CHECKS_BETWEEN_SWEEPS: u32 = 4096;

/// Counts by address and account together, so that nobody can lock another's account from afar.
#[derive(Clone, Debug)]
pub(super) struct Throttle {
    limiter: Arc<DefaultKeyedRateLimiter<(IpAddr, String)>>,
    checks: Arc<AtomicU32>,
}

impl Default for Throttle {
    fn default() -> Self {
        Self {
            limiter: Arc::new(RateLimiter::keyed(Quota::per_minute(TRIES_PER_MINUTE))),
            checks: Arc::default(),
        }
    }
}

impl Throttle {
    pub(super) fn check(&self, peer: IpAddr, email: &str) -> Result<(), TooManyRequests> {
        if self.checks.fetch_add(1, Ordering::Relaxed).is_multiple_of(CHECKS_BETWEEN_SWEEPS) {
            self.limiter.retain_recent();
        }
        self.limiter.check_key(&(peer, email.to_lowercase())).map_err(|not_until| {
            let wait = not_until.wait_time_from(self.limiter.clock().now());
            err::too_many_requests().message("too many attempts to sign in").retry_after(wait)
        })
    }
}
