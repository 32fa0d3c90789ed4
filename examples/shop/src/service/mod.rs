//! The shop's rules. Its failures are typed values, which a route passes on with `?` and the admin
//! command matches on.

mod accounts;
mod catalogue;
mod orders;

use std::sync::Arc;

use tokio::sync::Semaphore;

use crate::storage::Storage;
pub use accounts::{Session, SignInFailure, SignUpFailure, UserExists, WrongCredentials};
pub use orders::{CheckoutError, CheckoutFailure, OrderClosed, SettleFailure};

/// The shop. Clones share it.
#[derive(Clone, Debug)]
pub struct Shop {
    storage: Storage,
    /// Each password hash takes 19 MiB, so only a few are made at a time.
    hashing: Arc<Semaphore>,
}

impl Shop {
    /// A shop on this database.
    pub fn new(storage: Storage) -> Self {
        Self { storage, hashing: Arc::new(Semaphore::new(4)) }
    }
}
