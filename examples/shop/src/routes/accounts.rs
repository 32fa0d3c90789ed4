//! Signing up, in and out, and the caller's own profile.

use std::net::SocketAddr;

use axum::extract::{ConnectInfo, State};
use callspec::{Auth, Cookie, Patch, ResponseHeaders, group, route};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{App, Audit, SESSION_COOKIE};
use crate::model::User;
use crate::service::{Session, Shop, SignInError, SignUpError};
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

/// The page's script cannot read the cookie, and callspec refuses it on calls from other sites.
fn with_cookie(session: Session, headers: &ResponseHeaders) -> Session {
    headers.set_cookie(Cookie::new(SESSION_COOKIE, &session.token));
    session
}

/// How to get a session: a cookie for a browser, and a token for any other caller.
#[group(auth = none, tags("accounts"))]
pub mod sessions {
    use super::*;

    /// Create an account
    ///
    /// The new user is signed in at once.
    #[route(errors(SignUpError))]
    pub async fn sign_up(
        input: NewAccount,
        headers: ResponseHeaders,
        State(shop): State<Shop>,
    ) -> Result<Session, _> {
        let user = shop.sign_up(&input.email, input.password).await?;
        Ok(with_cookie(shop.start_session(user).await?, &headers))
    }

    /// Sign in
    ///
    /// One address may try one account ten times a minute.
    #[route(errors(SignInError))]
    pub async fn sign_in(
        input: Credentials,
        headers: ResponseHeaders,
        ConnectInfo(peer): ConnectInfo<SocketAddr>,
        State(app): State<App>,
    ) -> Result<Session, _> {
        app.sign_ins.check(peer.ip(), &input.email)?;
        let user = app.shop.check_password(&input.email, input.password).await?;
        Ok(with_cookie(app.shop.start_session(user).await?, &headers))
    }
}

/// The caller's own account.
#[group(auth = User, internal(StorageError), tags("accounts"))]
pub mod account {
    use super::*;

    /// Fetch your profile
    #[route(read_only)]
    pub async fn get_profile(Auth(user): Auth<User>) -> Result<User, _> {
        Ok(user)
    }

    /// Change your profile
    #[route(idempotent, around(Audit))]
    pub async fn update_profile(
        input: ProfileUpdate,
        Auth(user): Auth<User>,
        State(shop): State<Shop>,
    ) -> Result<User, _> {
        Ok(shop.rename(user, input.nickname).await?)
    }

    /// Sign out everywhere
    ///
    /// Every cookie and token of yours stops working.
    #[route(around(Audit))]
    pub async fn sign_out(
        Auth(user): Auth<User>,
        headers: ResponseHeaders,
        State(shop): State<Shop>,
    ) -> Result<(), _> {
        shop.sign_out(user.id).await?;
        headers.set_cookie(Cookie::removal(SESSION_COOKIE));
        Ok(())
    }
}
