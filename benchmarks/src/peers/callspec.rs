//! callspec, through its public API and with default options.

use std::io;

use axum::Router;
use axum::http::request::Parts;
use callspec::{Auth, Authenticate, Failure, Options, Spec, define_errors, group, route};

use crate::varied::{Event, Form, Parcels, Settings};
use crate::workloads::{self, Created, NewUser, Rows, User};

impl Authenticate<()> for User {
    async fn authenticate(token: &str, _: &Parts, (): &()) -> Result<Option<Self>, Failure> {
        Ok(workloads::user_of(token))
    }
}

define_errors! {
    #[error(status = 409)]
    pub struct UserExists { pub email: String }
}

#[group(auth = User)]
pub mod api {
    use super::*;

    #[route(errors(UserExists), mcp)]
    pub async fn register(input: NewUser, Auth(user): Auth<User>) -> Result<Created, _> {
        Ok(workloads::register(user, input).map_err(|email| UserExists { email })?)
    }

    #[route(mcp)]
    pub async fn rows(input: Rows) -> Result<Rows, _> {
        Ok(input)
    }

    #[route]
    pub async fn events(input: Vec<Event>) -> Result<Vec<Event>, _> {
        Ok(input)
    }

    #[route]
    pub async fn floats(input: Vec<f64>) -> Result<usize, _> {
        Ok(input.len())
    }

    #[route]
    pub async fn texts(input: Vec<String>) -> Result<Vec<String>, _> {
        Ok(input)
    }

    #[route]
    pub async fn settings(input: Settings) -> Result<Settings, _> {
        Ok(input)
    }

    #[route]
    pub async fn parcels(input: Parcels) -> Result<Parcels, _> {
        Ok(input)
    }

    #[route]
    pub async fn forms(input: Vec<Form>) -> Result<Vec<Form>, _> {
        Ok(input)
    }

    #[route]
    pub async fn report(input: u32) -> Result<Rows, _> {
        Ok(workloads::rows(input))
    }

    #[route(internal(io::Error))]
    pub async fn fault(_input: u8) -> Result<(), _> {
        Err(io::Error::other("the disk is full"))?
    }
}

macro_rules! fillers {
    ($($name:ident)*) => {
        #[group(auth = User)]
        pub mod fillers {
            $(#[callspec::route] pub async fn $name() -> Result<(), _> { Ok(()) })*
            use super::User;
        }
    };
}

fillers!(
    filler0 filler1 filler2 filler3 filler4 filler5 filler6 filler7 filler8 filler9 filler10
    filler11 filler12 filler13 filler14 filler15 filler16 filler17 filler18 filler19 filler20
    filler21 filler22 filler23 filler24 filler25 filler26 filler27 filler28 filler29 filler30
    filler31 filler32 filler33 filler34 filler35 filler36 filler37 filler38 filler39
);

pub fn router() -> Router {
    let spec = Spec::new("Bench", "1").routes(api::routes()).routes(fillers::routes());
    spec.mount("/v1", (), Options::default()).unwrap()
}
