//! Cookies, schemes and headers.

use std::time::Duration;

use callspec::{Auth, Cookie, Headers, ResponseHeaders, define_errors, fail, group, route};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::User;

define_errors! {
    /// The password is `secret`.
    #[error(status = 403)]
    pub struct WrongCredentials;
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Login {
    pub name: String,
    pub password: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub struct Tenant {
    /// The number of the tenant.
    #[schemars(range(min = 1))]
    pub x_tenant: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub x_labels: Option<Vec<String>>,
}

#[group(auth = User, tags("accounts"))]
pub mod routes {
    use super::*;

    /// Sign in
    ///
    /// Sets the cookie `session`. A refusal has the header `x-attempts-left`.
    #[route(auth = none, errors(WrongCredentials))]
    pub async fn sign_in(input: Login, headers: ResponseHeaders) -> Result<String, _> {
        if input.password != "secret" || !["ann", "bob"].contains(&&*input.name) {
            headers.insert("x-attempts-left", 2);
            fail!(WrongCredentials);
        }
        headers.set_cookie(Cookie::new("session", &input.name));
        Ok(input.name)
    }

    /// Sign out
    #[route(idempotent)]
    pub async fn sign_out(headers: ResponseHeaders) -> Result<(), _> {
        headers.set_cookie(Cookie::removal("session"));
        Ok(())
    }

    /// Say who calls, and by which scheme
    #[route(read_only, mcp)]
    pub async fn who_am_i(Auth(user): Auth<User>) -> Result<User, _> {
        Ok(user)
    }

    /// Greet the caller, if there is one
    #[route(auth = none)]
    #[deprecated = "use `whoAmI`"]
    pub async fn greet(caller: Option<Auth<User>>) -> Result<String, _> {
        Ok(caller.map_or("Hello".into(), |Auth(user)| format!("Hello, {}", user.name)))
    }

    /// Repeat the tenant's headers
    ///
    /// The reply has the header `x-seen-tenant`.
    #[route(mcp)]
    pub async fn tenant(
        Headers(tenant): Headers<Tenant>,
        headers: ResponseHeaders,
    ) -> Result<Tenant, _> {
        headers.insert("x-seen-tenant", tenant.x_tenant);
        Ok(tenant)
    }

    /// Take longer than the route's timeout
    #[route(auth = none, mcp, tags("unruly"), timeout = Duration::from_millis(50))]
    pub async fn dawdle() -> Result<(), _> {
        tokio::time::sleep(Duration::from_millis(500)).await;
        Ok(())
    }
}
