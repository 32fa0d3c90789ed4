//! Cookies, headers, wrappers and REST paths in process, and events and uploads on loopback.

use anyhow::{Result, ensure};
use axum::body::{Body, Bytes};
use axum::extract::Request;
use axum::http::{HeaderName, HeaderValue, Uri, header};
use reqwest::multipart::{Form, Part};

use super::loopback::Server;
use crate::features::{axum as theirs, callspec as ours};
use crate::measure::{call, in_turns, row, runtime, seconds, table};
use crate::workloads::{SMALL, TOKEN};

pub fn with_cookie() -> Request {
    let cookies = "theme=dark; _ga=GA1.2.1234567890.1700000000; session=0123456789abcdef";
    let request = Request::post(Uri::from_static("/v1/enrol"))
        .header(header::CONTENT_TYPE, HeaderValue::from_static("application/json"))
        .header(header::COOKIE, HeaderValue::from_static(cookies))
        .header(HeaderName::from_static("x-tenant"), HeaderValue::from_static("4711"));
    request.body(Body::from(SMALL.body.clone())).unwrap()
}

pub fn with_query() -> Request {
    let uri = Uri::from_static("/v1/projects/4711/issues?text=broken+build&limit=25&closed=false");
    let request = Request::get(uri).header(header::AUTHORIZATION, HeaderValue::from_static(TOKEN));
    request.body(Body::empty()).unwrap()
}

pub fn features() -> Result<()> {
    table("features", "idiomatic axum");
    row("a cookie, a typed header and a wrapper, in process", in_process(with_cookie)?);
    row("GET with a path and a query, in process", in_process(with_query)?);

    let servers = [Server::start("callspec features")?, Server::start("axum features")?];
    for (name, count) in [("10 events", 10), ("100,000 small events", 100_000)] {
        let json = |request: reqwest::RequestBuilder| request.json(&count);
        row(&format!("{name}, server CPU on loopback"), on_loopback(&servers, "tokens", json)?);
    }
    for (name, size) in [("100 KB", 100_000), ("200 MB", 200_000_000)] {
        let mut content = vec![0; size];
        fastrand::Rng::with_seed(3).fill(&mut content);
        let content = Bytes::from(content);
        let form = |request: reqwest::RequestBuilder| {
            request
                .multipart(Form::new().part("file", Part::stream(content.clone()).file_name("a")))
        };
        row(&format!("a {name} upload to disk, server CPU"), on_loopback(&servers, "store", form)?);
    }
    Ok(())
}

fn in_process(request: fn() -> Request) -> Result<[f64; 2]> {
    let mut routers = [ours::router(), theirs::router()];
    let [one, other] = routers.each_mut().map(|router| runtime().block_on(call(router, request())));
    ensure!(one == other && one.0 == 200, "the answers are {one:?} and {other:?}");
    Ok(seconds(async |rival| drop(call(&mut routers[rival], request()).await)))
}

fn on_loopback(
    servers: &[Server; 2],
    route: &str,
    with_body: impl Fn(reqwest::RequestBuilder) -> reqwest::RequestBuilder,
) -> Result<[f64; 2]> {
    let (runtime, client) = (runtime(), reqwest::Client::builder().no_proxy().build()?);
    let answer = |server: &Server| {
        let request = client.post(format!("{}/v1/{route}", server.origin));
        let request = with_body(request.header("authorization", TOKEN));
        runtime.block_on(async { request.send().await?.error_for_status()?.bytes().await })
    };
    ensure!(answer(&servers[0])? == answer(&servers[1])?, "the answers differ");
    Ok(in_turns(15, |rival| {
        let (server, start, mut calls) = (&servers[rival], std::time::Instant::now(), 0.0);
        let before = server.cpu_seconds().unwrap();
        while start.elapsed().as_millis() < 200 {
            answer(server).unwrap();
            calls += 1.0;
        }
        (server.cpu_seconds().unwrap() - before) / calls
    }))
}
