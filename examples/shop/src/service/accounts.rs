//! Signing up and in.

use argon2::{Argon2, PasswordHasher, PasswordVerifier, password_hash};
use callspec::{Internal, Internalize, Patch, define_errors, fail};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::Shop;
use crate::model::User;
use crate::storage::{StorageError, Tables, blocking};

define_errors! {
    /// That email already has an account.
    #[error(status = 409)]
    pub struct UserExists {
        /// In lower case.
        pub email: String,
    }

    /// No account has that email and password.
    #[error(status = 403)]
    pub struct WrongCredentials;

    /// Why an account was not created.
    pub type SignUpFailure = UserExists | internal(StorageError);

    /// Why a session was not started.
    pub type SignInFailure = WrongCredentials | internal(StorageError);
}

/// A signed-in user.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Session {
    /// The bearer token for further calls.
    pub token: String,
    /// Whose it is.
    pub user: User,
}

impl Shop {
    /// Creates an account.
    pub async fn sign_up(&self, email: &str, password: String) -> Result<User, SignUpFailure> {
        let email = email.to_lowercase();
        let hash = self
            .with_argon2(move |argon2| argon2.hash_password(password.as_bytes()))
            .await
            .internal()?;
        // The constraint decides, and no check before it, so of two that race exactly one wins.
        let insert = move |tables: &Tables<'_>| match tables.insert_user(&email, &hash.to_string())
        {
            Err(StorageError::UniqueViolation(_)) => fail!(UserExists { email }),
            inserted => Ok(inserted?),
        };
        self.storage.transaction(insert).await
    }

    /// Checks a password.
    pub async fn check_password(
        &self,
        email: &str,
        password: String,
    ) -> Result<User, SignInFailure> {
        let email = email.to_lowercase();
        let found = self.storage.transaction(move |tables| tables.credentials(&email)).await?;
        let (user, hash) = found.ok_or(WrongCredentials)?;
        match self
            .with_argon2(move |argon2| argon2.verify_password(password.as_bytes(), hash.as_str()))
            .await
        {
            Err(password_hash::Error::PasswordInvalid) => fail!(WrongCredentials),
            checked => Ok(checked.map(|()| user).internal()?),
        }
    }

    /// Starts a session. Only a hash of its token is stored.
    pub async fn start_session(&self, user: User) -> Result<Session, Internal> {
        let mut random = [0; 32];
        getrandom::fill(&mut random).map_err(|error| error.to_string()).internal()?;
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

    async fn with_argon2<T: Send + 'static>(
        &self,
        work: impl FnOnce(Argon2<'_>) -> T + Send + 'static,
    ) -> T {
        let _turn = self.hashing.acquire().await;
        blocking(|| work(Argon2::default())).await
    }
}
