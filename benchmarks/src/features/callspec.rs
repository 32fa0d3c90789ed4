//! The features in callspec, with default options.

use std::io;

use axum::Router;
use axum::http::request::Parts;
use callspec::{
    Around, Auth, Authenticate, Call, Events, Failure, Headers, Options, Reply, Scheme,
};
use callspec::{Spec, Upload, group, route};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Filter, Found, Token, audit, destination, token};
use crate::peers::callspec::{UserExists, fillers};
use crate::workloads::{self, Created, NewUser, User};

pub struct Session(User);

impl Authenticate<()> for Session {
    const SCHEMES: &'static [Scheme] = &[Scheme::Cookie("session")];

    async fn authenticate(token: &str, _: &Parts, (): &()) -> Result<Option<Self>, Failure> {
        Ok(workloads::user_of(token).map(Self))
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub struct Tenant {
    x_tenant: u64,
}

pub struct Audit;

impl Around<()> for Audit {
    type Rejection = Failure;

    async fn around(call: Call<'_>, (): &()) -> Result<Reply, Failure> {
        let user = call.caller::<Session>().map(|session| session.0);
        let reply = call.run().await;
        user.inspect(|user| audit(*user, reply.code().is_none()));
        Ok(reply)
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Search {
    id: u64,
    #[schemars(length(max = 64))]
    text: String,
    #[schemars(range(min = 1, max = 100))]
    limit: u32,
    closed: Option<bool>,
}

#[group(auth = User)]
mod api {
    use super::*;

    #[route(auth = Session, errors(UserExists), around(Audit))]
    pub async fn enrol(
        input: NewUser,
        session: Auth<Session>,
        Headers(tenant): Headers<Tenant>,
    ) -> Result<Created, _> {
        let user = User(session.0.0.0 + tenant.x_tenant);
        Ok(workloads::register(user, input).map_err(|email| UserExists { email })?)
    }

    #[route(get = "/projects/{id}/issues")]
    pub async fn find(input: Search) -> Result<Found, _> {
        let Search { id, text, limit, closed } = input;
        Ok(Found { project: id, filter: Filter { text, limit, closed } })
    }

    #[route]
    pub async fn tokens(input: u32, events: Events<Token>) -> Result<u32, _> {
        for index in 0..input {
            events.send(token(index)).await?;
        }
        Ok(input)
    }

    #[route(body_limit = 1 << 30, internal(io::Error))]
    pub async fn store(file: Upload) -> Result<u64, _> {
        let size = file.len();
        file.persist(destination()).await?;
        tokio::fs::remove_file(destination()).await?;
        Ok(size)
    }
}

pub fn router() -> Router {
    let spec = Spec::new("Bench", "1").routes(api::routes()).routes(fillers::routes());
    spec.mount("/v1", (), Options::default()).unwrap()
}
