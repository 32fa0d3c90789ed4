//! Downloads, and failures before and after their first byte.

use std::io;

use axum::Router;
use axum::http::{Request, Version};
use callspec::{Download, Internalize, Spec, route};
use futures_util::{StreamExt, stream};
use serde_json::json;
use support::http::{get, request, send, serve};
use support::log::Captures;
use tower::ServiceExt;

use super::{Journal, begin, office};

#[tokio::test]
async fn a_download_is_an_attachment_under_its_own_name() {
    let export = async |name: &str| {
        let link = Request::get(format!("/v1/exports?text=a,b&name={name}"));
        send(&office(), link.header("cookie", "session=ann"), ()).await
    };
    let file = export("../M%C3%A4rz%20%22x%22;%0D%0A.csv").await;
    assert_eq!(file.text, "a,b");
    let disposition =
        "attachment; filename=\"M_rz _x__.csv\"; filename*=UTF-8''M%C3%A4rz%20%22x%22%3B.csv";
    let headers =
        ["content-disposition", "content-type", "x-content-type-options", "content-length"];
    assert_eq!(
        headers.map(|name| &file.headers[name]),
        [disposition, "application/octet-stream", "nosniff", "3"]
    );
    assert_eq!(export("secret").await.parts(), (403, json!({ "error": "CLASSIFIED" })));
}

#[derive(serde::Deserialize, schemars::JsonSchema)]
struct Plan {
    /// Each is sent as it is, but for `fail`, `panic` and `hang`.
    pieces: Vec<String>,
    length: Option<u64>,
    path: Option<String>,
}

#[route(auth = none, get = "/file")]
async fn fetch(input: Plan) -> Result<Download, _> {
    if let Some(path) = input.path {
        return Ok(Download::file(path).await.internal()?.content_type("text/plain"));
    }
    let download = Download::stream(stream::iter(input.pieces).then(async |piece| match &*piece {
        "fail" => Err(io::Error::other("the disk is gone")),
        "panic" => panic!("in a stream"),
        "hang" => std::future::pending().await,
        _ => Ok(piece),
    }));
    Ok(input.length.into_iter().fold(download, Download::length))
}

fn app() -> (Router, Journal, Captures) {
    let (journal, captures) = (Journal::default(), Captures::default());
    let options = journal.options().capture(captures.clone());
    (Spec::new("T", "1").route(FetchRoute).mount("/v1", (), options).unwrap(), journal, captures)
}

#[tokio::test]
async fn a_file_or_a_stream_is_sent_whole_and_reported_at_its_end() {
    let (app, journal, _) = app();
    let (file, content) = (tempfile::NamedTempFile::new().unwrap(), "0123456789".repeat(100_000));
    std::fs::write(&file, &content).unwrap();
    let url = format!("/v1/file?path={}", file.path().display());
    let sent = get(&app, &url).await;
    assert!(
        sent.text == content
            && sent.headers["content-length"] == "1000000"
            && sent.headers["content-disposition"] == "attachment"
    );
    let head = send(&app, Request::head(url), ()).await;
    assert!(head.text.is_empty() && head.headers["content-length"] == "1000000");
    assert_eq!(get(&app, "/v1/file?pieces=&pieces=a&pieces=b").await.text, "ab");
    let head = send(&app, Request::head("/v1/file?pieces=ab&pieces=cdef"), ()).await;
    assert_eq!((head.status, head.headers.get("content-length")), (200, None));
    assert_eq!(get(&app, "/v1/file").await.text, "");
    assert_eq!(journal.all(), ["success -"; 5]);
}

#[tokio::test]
async fn a_failure_before_the_first_byte_is_an_ordinary_500() {
    let (app, _, captures) = app();
    for query in ["pieces=&pieces=fail", "pieces=panic", "pieces=ab&length=1", "path=/no/such/file"]
    {
        get(&app, &format!("/v1/file?{query}")).await.trace_id();
    }
    assert_eq!(captures.all().len(), 4);
}

#[tokio::test]
async fn a_failure_after_it_cuts_the_connection_and_is_captured_once() {
    let (app, journal, captures) = app();
    let address = serve(app).await;
    for rest in ["fail", "panic", "b&length=3", "b&pieces=c&length=2", "b&pieces=fail&length=2"] {
        let client = reqwest::Client::builder().no_proxy().build().unwrap();
        let url = format!("http://{address}/v1/file?pieces=a&pieces={rest}");
        assert!(async { client.get(url).send().await?.bytes().await }.await.is_err(), "{rest}");
    }
    assert_eq!(
        (journal.all(), captures.all().len()),
        (vec!["internal INTERNAL_ERROR".to_owned(); 5], 5)
    );
}

#[tokio::test]
async fn in_http_1_0_where_a_cut_would_not_show_the_length_is_always_sent() {
    let (app, ..) = app();
    let old = async |pieces| {
        send(
            &app,
            request("/v1/fetch").version(Version::HTTP_10),
            json!({ "pieces": pieces }).to_string(),
        )
        .await
    };
    assert_eq!(old(["a", "b"]).await.headers["content-length"], "2");
    old(["a", "fail"]).await.trace_id();
}

#[tokio::test]
async fn a_download_that_is_given_up_is_cancelled() {
    let (app, journal, _) = app();
    let request =
        Request::get("/v1/file?pieces=a&pieces=hang").body(axum::body::Body::empty()).unwrap();
    let response = app.oneshot(request).await.unwrap();
    assert!(journal.all().is_empty());
    drop(response);
    assert_eq!(journal.all(), ["cancelled -"]);
}

#[tokio::test]
async fn a_download_is_not_gathered_for_a_caller_who_has_gone() {
    let (app, journal, _) = app();
    drop(begin(&app, request("/v1/fetch").version(Version::HTTP_10), r#"{"pieces":["a","hang"]}"#));
    journal.wait_for("cancelled -", 1).await;
}

#[tokio::test]
async fn a_file_that_grows_is_sent_as_it_was() {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    io::Write::write_all(&mut file, b"one").unwrap();
    let download = Download::file(file.path()).await.unwrap();
    io::Write::write_all(&mut file, b" two").unwrap();
    assert_eq!(download.into_bytes().await.unwrap(), "one");
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_file_that_claims_to_be_empty_is_read_to_its_end() {
    let bytes = Download::file("/proc/version").await.unwrap().into_bytes().await.unwrap();
    assert_eq!(bytes, std::fs::read("/proc/version").unwrap());
}
