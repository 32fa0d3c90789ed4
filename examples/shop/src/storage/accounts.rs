//! Users and their sessions.

use rusqlite::{OptionalExtension, Row};

use super::{StorageError, Tables};
use crate::model::User;

fn user(row: &Row<'_>) -> rusqlite::Result<User> {
    Ok(User {
        id: row.get("id")?,
        email: row.get("email")?,
        nickname: row.get("nickname")?,
        is_shopkeeper: row.get("is_shopkeeper")?,
    })
}

impl Tables<'_> {
    /// An email that is taken gives [`StorageError::UniqueViolation`].
    pub fn insert_user(&self, email: &str, password_hash: &str) -> Result<User, StorageError> {
        let sql = "INSERT INTO users (email, password_hash) VALUES (?, ?) RETURNING *";
        Ok(self.0.query_row(sql, (email, password_hash), user)?)
    }

    /// The user with this email, and the hash of their password.
    pub fn credentials(&self, email: &str) -> Result<Option<(User, String)>, StorageError> {
        let with_hash = |row: &Row<'_>| Ok((user(row)?, row.get("password_hash")?));
        Ok(self
            .0
            .query_row("SELECT * FROM users WHERE email = ?", [email], with_hash)
            .optional()?)
    }

    /// Stores the user's nickname.
    pub fn update_user(&self, user: &User) -> Result<(), StorageError> {
        self.0.execute("UPDATE users SET nickname = ? WHERE id = ?", (&user.nickname, user.id))?;
        Ok(())
    }

    /// Makes the user with this email a shopkeeper.
    pub fn make_shopkeeper(&self, email: &str) -> Result<Option<User>, StorageError> {
        let sql = "UPDATE users SET is_shopkeeper = TRUE WHERE email = ? RETURNING *";
        Ok(self.0.query_row(sql, [email], user).optional()?)
    }

    /// Starts a session that lasts 30 days, and deletes those that have expired.
    pub fn insert_session(&self, token_hash: &[u8], user_id: u32) -> Result<(), StorageError> {
        self.0.execute("DELETE FROM sessions WHERE expires <= unixepoch()", [])?;
        let sql = "INSERT INTO sessions VALUES (?, ?, unixepoch('now', '+30 days'))";
        self.0.execute(sql, (token_hash, user_id))?;
        Ok(())
    }

    /// The user whose current session this is.
    pub fn session_user(&self, token_hash: &[u8]) -> Result<Option<User>, StorageError> {
        let sql = "SELECT users.* FROM sessions JOIN users ON id = user_id
                   WHERE token_hash = ? AND expires > unixepoch()";
        Ok(self.0.query_row(sql, [token_hash], user).optional()?)
    }

    /// Ends all the user's sessions.
    pub fn delete_sessions(&self, user_id: u32) -> Result<(), StorageError> {
        self.0.execute("DELETE FROM sessions WHERE user_id = ?", [user_id])?;
        Ok(())
    }
}
