//! The shop's rules. Its failures are thiserror enums, in which `#[callspec(..)]` says what a caller
//! may learn of each variant. A route passes them on with `?`, and the admin command prints them.

mod accounts;
mod catalogue;
mod orders;
mod passwords;
mod stock;

use std::sync::Arc;

use crate::model::AuditEntry;
use crate::storage::{Storage, StorageError};
pub use accounts::{Session, SignInError, SignUpError};
pub use catalogue::PhotoError;
pub use orders::{CheckoutError, SettleError};
use passwords::Passwords;
use stock::LatestCount;
pub use stock::StockWatcher;

/// The shop. Clones share it.
#[derive(Clone, Debug)]
pub struct Shop {
    storage: Storage,
    passwords: Arc<Passwords>,
    latest_count: Arc<LatestCount>,
}

impl Shop {
    /// A shop on this database.
    pub fn new(storage: Storage) -> Self {
        Self { storage, passwords: Arc::new(Passwords::new()), latest_count: Arc::default() }
    }

    /// Adds to the audit log.
    pub async fn audit(&self, entry: AuditEntry) -> Result<(), StorageError> {
        self.storage.transaction(move |tables| tables.insert_audit_entry(&entry)).await
    }

    /// The latest entries of the audit log, newest first, each after its time in UTC.
    pub async fn audit_log(&self, limit: u32) -> Result<Vec<(String, AuditEntry)>, StorageError> {
        self.storage.transaction(move |tables| tables.audit_log(limit)).await
    }
}
