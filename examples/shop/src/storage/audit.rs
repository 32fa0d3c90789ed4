//! The record of who changed what.

use rusqlite::Row;

use super::{StorageError, Tables};
use crate::model::AuditEntry;

fn timed_entry(row: &Row<'_>) -> rusqlite::Result<(String, AuditEntry)> {
    let entry = AuditEntry {
        user_id: row.get("user_id")?,
        surface: row.get("surface")?,
        action: row.get("action")?,
        input: row.get("input")?,
        outcome: row.get("outcome")?,
    };
    Ok((row.get("time")?, entry))
}

impl Tables<'_> {
    /// Adds to the record. SQLite's `json` puts the input on one line.
    pub fn insert_audit_entry(&self, entry: &AuditEntry) -> Result<(), StorageError> {
        let AuditEntry { user_id, surface, action, input, outcome } = entry;
        let sql = "INSERT INTO audit_log (user_id, surface, action, input, outcome)
                   VALUES (?, ?, ?, json(?), ?)";
        self.0.execute(sql, (user_id, surface, action, input, outcome))?;
        Ok(())
    }

    /// The latest entries, newest first, each after its time in UTC.
    pub fn audit_log(&self, limit: u32) -> Result<Vec<(String, AuditEntry)>, StorageError> {
        let mut query = self.0.prepare("SELECT * FROM audit_log ORDER BY id DESC LIMIT ?")?;
        Ok(query.query_map([limit], timed_entry)?.collect::<Result<_, _>>()?)
    }
}
