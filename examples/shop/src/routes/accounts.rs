//! Signing up, in and out, and the caller's own profile.

use std::net::SocketAddr;

use axum::extract::{ConnectInfo, State};
use callspec::{Auth, Patch, group, route};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::App;
use crate::model::User;
use crate::service::{Session, Shop, UserExists, WrongCredentials};
use crate::storage::StorageError;

/// What signing up takes.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct NewAccount {
    /// Its letter case does not matter.
    #[schemars(email, length(max = 254))]
    pub email: String,
    /// Stored only as a hash.
    #[schemars(length(min = 12, max = 256))]
    pub password: String,
}

/// What signing in takes.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Credentials {
    /// The account's email.
    #[schemars(length(max = 254))]
    pub email: String,
    /// The account's password.
    #[schemars(length(max = 256))]
    pub password: String,
}

/// Changes to a profile.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct ProfileUpdate {
    /// Leave it out to keep it, or send `null` to clear it.
    #[serde(default, skip_serializing_if = "Patch::is_keep")]
    #[schemars(length(min = 1, max = 40))]
    pub nickname: Patch<String>,
}

/// How to get a token.
#[group(auth = none, tags("accounts"))]
pub mod sessions {
    use super::*;

    /// Create an account
    ///
    /// The new user is signed in at once.
    #[route(errors(UserExists))]
    pub async fn sign_up(input: NewAccount, State(shop): State<Shop>) -> Result<Session, _> {
        let user = shop.sign_up(&input.email, input.password).await?;
        Ok(shop.start_session(user).await?)
    }

    /// Sign in
    ///
    /// One address may try one account ten times a minute.
    #[route(errors(WrongCredentials))]
    pub async fn sign_in(
        input: Credentials,
        ConnectInfo(peer): ConnectInfo<SocketAddr>,
        State(app): State<App>,
    ) -> Result<Session, _> {
        app.sign_ins.check(peer.ip(), &input.email)?;
        let user = app.shop.check_password(&input.email, input.password).await?;
        Ok(app.shop.start_session(user).await?)
    }
}

/// The caller's own account.
#[group(auth = User, internal(StorageError), tags("accounts"))]
pub mod account {
    use super::*;

    /// Fetch your profile
    #[route]
    pub async fn get_profile(Auth(user): Auth<User>) -> Result<User, _> {
        Ok(user)
    }

    /// Change your profile
    #[route]
    pub async fn update_profile(
        input: ProfileUpdate,
        Auth(user): Auth<User>,
        State(shop): State<Shop>,
    ) -> Result<User, _> {
        Ok(shop.rename(user, input.nickname).await?)
    }

    /// Sign out everywhere
    #[route]
    pub async fn sign_out(Auth(user): Auth<User>, State(shop): State<Shop>) -> Result<(), _> {
        Ok(shop.sign_out(user.id).await?)
    }
}
