//! The contract: each route says who may call it and how it can fail.

mod accounts;
mod audit;
mod catalogue;
mod export;
mod orders;
mod photos;
mod throttle;
pub mod webhook;

use axum::extract::FromRef;
use axum::http::request::Parts;
use callspec::{Authenticate, Failure, Internalize, Scheme, Spec};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::model::User;
use crate::service::Shop;
pub use accounts::{Credentials, NewAccount, ProfileUpdate, account, sessions};
use audit::Audit;
pub use catalogue::{Search, products};
pub use orders::{Basket, purchases};
pub use photos::{ByDigest, pictures};
use throttle::Throttle;

/// Where the routes are mounted.
pub const BASE: &str = "/v1";

const SESSION_COOKIE: &str = "shop_session";

/// The whole API. It needs no database, so tests and tools can describe it.
pub fn spec() -> Spec<App> {
    Spec::new("Shop", "1.0.0")
        .description(
            "Tea and its tools. Sign up, and send the token that you get as a bearer token.",
        )
        .routes(sessions::routes())
        .routes(account::routes())
        .routes(products::routes())
        .routes(pictures::routes())
        .routes(purchases::routes())
}

/// The state of the routes.
#[derive(Clone, Debug)]
pub struct App {
    shop: Shop,
    sign_ins: Throttle,
}

impl App {
    /// The state for this shop.
    pub fn new(shop: Shop) -> Self {
        Self { shop, sign_ins: Throttle::default() }
    }
}

impl FromRef<App> for Shop {
    fn from_ref(app: &App) -> Self {
        app.shop.clone()
    }
}

impl Authenticate<App> for User {
    const SCHEMES: &'static [Scheme] = &[Scheme::Bearer, Scheme::Cookie(SESSION_COOKIE)];

    async fn authenticate(token: &str, _: &Parts, app: &App) -> Result<Option<Self>, Failure> {
        Ok(app.shop.session_user(token).await.internal()?)
    }
}

/// Names one product or order.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct ById {
    /// Its id.
    pub id: u32,
}
