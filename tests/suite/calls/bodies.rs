//! Bodies that are refused, and what becomes of their connections.

use axum::http::Request;
use callspec::Options;
use serde_json::json;
use support::http::{Connection, chunked, request, send, serve};
use support::log::Log;
use tower_http::limit::RequestBodyLimitLayer;

use super::{as_ann, office, office_with};

#[tokio::test]
async fn a_refusal_before_the_body_is_read_leaves_the_connection_usable() {
    let address = serve(office_with(Options::default().body_limit(1000).logging(false))).await;
    let (mut connection, large) = (Connection::open(address).await, " ".repeat(500_000));
    for (path, status) in [
        ("/v1/whoAmI", 401),
        ("/v1/greet", 413),
        ("/v1/nowhere", 404),
        ("/v1/exports", 405),
        ("/v1/mcp", 413),
    ]
    .repeat(20)
    {
        connection.send(path, &large).await;
        let refused = connection.receive().await;
        assert_eq!((refused.status, refused.headers.get("connection")), (status, None));
        connection.send("/v1/greet", "{}").await;
        assert_eq!(connection.receive().await.json(), "Hello");
    }
}

#[tokio::test]
async fn a_body_that_may_not_end_closes_the_connection_after_the_reply() {
    let address = serve(office()).await;
    let mut connection = Connection::open(address).await;
    connection.send("/v1/greet", &" ".repeat(20 << 20)).await;
    let refused = connection.receive().await;
    assert!(refused.status == 413 && refused.headers["connection"] == "close");

    let mut connection = Connection::open(address).await;
    connection.send_head("/v1/whoAmI", "expect: 100-continue\r\ncontent-length: 5000", "").await;
    let refused = connection.receive().await;
    assert!(refused.status == 401 && refused.headers["connection"] == "close");
}

#[tokio::test]
async fn the_limit_of_a_layer_is_a_413() {
    let (sender, body) = chunked();
    sender.send(" ".repeat(11).into()).unwrap();
    let answer =
        send(&office().layer(RequestBodyLimitLayer::new(10)), as_ann("whoAmI"), body).await;
    assert_eq!(answer.errors(413), json!({ "root": "is too large" }));
}

#[tokio::test]
async fn a_compressed_body_is_a_415_that_names_the_encoding() {
    let encoded = async |encoding| {
        send(&office(), as_ann("whoAmI").header("content-encoding", encoding), "{}").await
    };
    assert_eq!(
        encoded("gzip").await.errors(415),
        json!({ "root": "must be sent without Content-Encoding: gzip" })
    );
    assert_eq!(encoded("identity").await.status, 200);
}

#[tokio::test]
async fn a_body_that_is_declared_empty_needs_no_media_type() {
    let empty = || Request::post("/v1/greet").header("content-length", 0);
    assert_eq!(send(&office(), empty(), ()).await.json(), "Hello");
    assert_eq!(
        send(&office(), empty().header("sec-fetch-site", "cross-site"), ()).await.status,
        403
    );
    send(&office(), empty().header("content-type", "text/plain"), ()).await.errors(415);
}

#[tokio::test]
async fn a_long_path_is_cut_short_in_the_log() {
    let log = Log::start();
    assert_eq!(
        send(&office(), request(&format!("/v1/{}", "x".repeat(60_000))), "{}").await.status,
        404
    );
    assert!((512..700).contains(&log.line("callspec: method=").len()));
}
