//! SQLite. This module has errors of its own, and knows nothing of HTTP, codes or logs.

mod accounts;
mod audit;
mod orders;
mod products;

use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use rusqlite::{Connection, Transaction, TransactionBehavior, ffi};

/// The steps from an empty file to today's schema. A file's `user_version` counts those that it has
/// had. To change the schema, add a step: the earlier ones have already run on people's files.
const MIGRATIONS: [&str; 2] = [include_str!("migrations/1.sql"), include_str!("migrations/2.sql")];

/// Why a query failed.
#[derive(Debug, thiserror::Error)]
pub enum StorageError {
    /// A row with the same key is already there.
    #[error("a unique constraint was violated")]
    UniqueViolation(#[source] rusqlite::Error),
    /// The file has had migrations that this program does not know.
    #[error("its schema has version {0}, which only a newer shop can use")]
    TooNew(u32),
    /// Anything else.
    #[error("the database failed")]
    Database(#[source] rusqlite::Error),
}

impl From<rusqlite::Error> for StorageError {
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error().map(|sqlite| sqlite.extended_code.get()) {
            Some(ffi::SQLITE_CONSTRAINT_UNIQUE) => Self::UniqueViolation(error),
            _ => Self::Database(error),
        }
    }
}

/// The database. Clones share it.
#[derive(Clone, Debug)]
pub struct Storage(Arc<Mutex<Connection>>);

/// The queries, inside one transaction.
#[derive(Debug)]
pub struct Tables<'a>(Transaction<'a>);

impl Storage {
    /// Opens the file. A new one gets a few products, and an old one is migrated, whole or not at all.
    pub fn open(path: &Path) -> Result<Self, StorageError> {
        let mut connection = Connection::open(path)?;
        connection.execute_batch("PRAGMA journal_mode = WAL; PRAGMA foreign_keys = ON;")?;
        let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        let version: u32 = transaction.query_row("PRAGMA user_version", [], |row| row.get(0))?;
        for migration in MIGRATIONS.get(version as usize..).ok_or(StorageError::TooNew(version))? {
            transaction.execute_batch(migration)?;
        }
        transaction.commit()?;
        Ok(Self(Arc::new(Mutex::new(connection))))
    }

    /// Runs `work` off the async threads. Its changes are kept only if it returns `Ok`.
    pub async fn transaction<T, E>(
        &self,
        work: impl FnOnce(&Tables<'_>) -> Result<T, E> + Send + 'static,
    ) -> Result<T, E>
    where
        T: Send + 'static,
        E: From<StorageError> + Send + 'static,
    {
        let connection = Arc::clone(&self.0);
        blocking(move || {
            // A panic rolls its transaction back, so the connection is still sound.
            let mut connection = connection.lock().unwrap_or_else(PoisonError::into_inner);
            let begun = connection.transaction_with_behavior(TransactionBehavior::Immediate);
            let tables = Tables(begun.map_err(StorageError::from)?);
            let value = work(&tables)?;
            tables.0.commit().map_err(StorageError::from)?;
            Ok(value)
        })
        .await
    }
}

/// Runs slow work on a thread of its own. If it panics, so does the caller.
pub(crate) async fn blocking<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    let done = tokio::task::spawn_blocking(work).await;
    done.unwrap_or_else(|error| std::panic::resume_unwind(error.into_panic()))
}
