//! Signing up and in.

use argon2::password_hash;
use callspec::{Internal, Internalize, Patch};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::Shop;
use crate::model::User;
use crate::storage::{StorageError, Tables};

/// Why an account was not created.
#[derive(Debug, thiserror::Error, callspec::Errors)]
pub enum SignUpError {
    /// That email already has an account.
    #[error("{email} already has an account")]
    #[callspec(status = 409)]
    UserExists {
        /// In lower case.
        email: String,
    },
    /// Argon2 failed.
    #[error("the password could not be hashed")]
    #[callspec(internal)]
    Hash(#[from] password_hash::Error),
    /// The database failed.
    #[error(transparent)]
    #[callspec(internal)]
    Storage(#[from] StorageError),
}

/// Why a password was not accepted.
#[derive(Debug, thiserror::Error, callspec::Errors)]
pub enum SignInError {
    /// No account has that email and password.
    #[error("wrong email or password")]
    #[callspec(status = 403)]
    WrongCredentials,
    /// The stored hash is damaged.
    #[error("the password could not be checked")]
    #[callspec(internal)]
    Hash(#[from] password_hash::Error),
    /// The database failed.
    #[error(transparent)]
    #[callspec(internal)]
    Storage(#[from] StorageError),
}

/// A signed-in user.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Session {
    /// The bearer token for further calls. A browser has it as a cookie, and need not keep it.
    pub token: String,
    /// Whose it is.
    pub user: User,
}

impl Shop {
    /// Creates an account.
    pub async fn sign_up(&self, email: &str, password: String) -> Result<User, SignUpError> {
        let email = email.to_lowercase();
        let hash = self.passwords.hash(password).await?;
        // The constraint decides, and no check before it, so of two that race exactly one wins.
        let insert = move |tables: &Tables<'_>| match tables.insert_user(&email, &hash) {
            Err(StorageError::UniqueViolation(_)) => Err(SignUpError::UserExists { email }),
            inserted => Ok(inserted?),
        };
        self.storage.transaction(insert).await
    }

    /// Checks a password.
    pub async fn check_password(&self, email: &str, password: String) -> Result<User, SignInError> {
        let email = email.to_lowercase();
        match self.storage.transaction(move |tables| tables.credentials(&email)).await? {
            Some((user, hash)) if self.passwords.verify(password, &hash).await? => Ok(user),
            _ => Err(SignInError::WrongCredentials),
        }
    }

    /// Starts a session. Only a hash of its token is stored.
    pub async fn start_session(&self, user: User) -> Result<Session, Internal> {
        let mut random = [0; 32];
        getrandom::fill(&mut random).internal()?;
        let token = hex::encode(random);
        let hash = Sha256::digest(&token);
        self.storage
            .transaction(move |tables| tables.insert_session(&hash, user.id))
            .await
            .internal()?;
        Ok(Session { token, user })
    }

    /// The user whose token this is.
    pub async fn session_user(&self, token: &str) -> Result<Option<User>, StorageError> {
        let hash = Sha256::digest(token);
        self.storage.transaction(move |tables| tables.session_user(&hash)).await
    }

    /// Ends all the user's sessions.
    pub async fn sign_out(&self, user_id: u32) -> Result<(), StorageError> {
        self.storage.transaction(move |tables| tables.delete_sessions(user_id)).await
    }

    /// Changes, clears or keeps the user's nickname.
    pub async fn rename(
        &self,
        mut user: User,
        nickname: Patch<String>,
    ) -> Result<User, StorageError> {
        if nickname.is_keep() {
            return Ok(user);
        }
        nickname.apply(&mut user.nickname);
        self.storage.transaction(move |tables| tables.update_user(&user).map(|()| user)).await
    }

    /// Makes the user with this email a shopkeeper, if there is one.
    pub async fn promote(&self, email: &str) -> Result<Option<User>, StorageError> {
        let email = email.to_lowercase();
        self.storage.transaction(move |tables| tables.make_shopkeeper(&email)).await
    }
}
