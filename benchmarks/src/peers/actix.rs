//! actix-web with one worker, garde, and an extractor for the token.

use std::future::{Ready, ready};
use std::io;
use std::net::TcpListener;

use actix_web::http::{StatusCode, header};
use actix_web::web::{self, Json};
use actix_web::{App, FromRequest, HttpRequest, HttpResponse, HttpServer, ResponseError, dev};
use garde::Validate;

use super::axum::{ApiError, checked_register};
use crate::workloads::{self, FILLER_ROUTES, Rows, User};

impl std::fmt::Display for ApiError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.status().fmt(f)
    }
}

impl ResponseError for ApiError {
    fn error_response(&self) -> HttpResponse {
        HttpResponse::build(StatusCode::from_u16(self.status().as_u16()).unwrap()).json(self)
    }
}

impl FromRequest for User {
    type Error = ApiError;
    type Future = Ready<Result<Self, ApiError>>;

    fn from_request(request: &HttpRequest, _: &mut dev::Payload) -> Self::Future {
        let header = request.headers().get(header::AUTHORIZATION).map(|header| header.as_bytes());
        ready(workloads::user_of_header(header).ok_or(ApiError::Unauthorized))
    }
}

pub fn serve(listener: TcpListener) -> io::Result<()> {
    let app = || {
        let register = async |user, Json(input)| checked_register(user, input).map(Json);
        let rows = async |_: User, Json(input): Json<Rows>| {
            input.validate().map(|()| Json(input)).map_err(ApiError::from)
        };
        let api = web::scope("/v1")
            .route("/register", web::post().to(register))
            .route("/rows", web::post().to(rows));
        let filler = |api: actix_web::Scope, index| {
            api.route(&format!("/filler{index}"), web::post().to(async || Json(())))
        };
        App::new().service((0..FILLER_ROUTES).fold(api, filler))
    };
    actix_web::rt::System::new().block_on(HttpServer::new(app).workers(1).listen(listener)?.run())
}
