//! Uploads, and what they leave behind.

use std::time::Duration;

use axum::Router;
use axum::body::Body;
use axum::http::Request;
use axum::http::request::Builder;
use callspec::{Internalize, Options, Spec, Upload, err, fail, route};
use futures_util::{FutureExt, stream};
use serde_json::{Value, json};
use support::http::{Connection, chunked, request, send, serve};
use support::log::Captures;
use tempfile::TempDir;
use tower::ServiceExt;

use super::{office, office_with, until};

const END: &str = "--B--\r\n";

fn part(name: &str, file_name: Option<&str>, content: &str) -> String {
    let file_name = file_name.map(|name| format!("; filename=\"{name}\"")).unwrap_or_default();
    format!(
        "--B\r\nContent-Disposition: form-data; name=\"{name}\"{file_name}\r\n\r\n{content}\r\n"
    )
}

fn form(route: &str) -> Builder {
    Request::post(format!("/v1/{route}")).header("content-type", "multipart/form-data; boundary=B")
}

fn attach() -> Builder {
    form("attach").header("x-api-key", "ann")
}

fn facts(name: Option<&str>, content: &str) -> Value {
    json!({ "name": name, "contentType": null, "size": content.len(), "start": content })
}

#[tokio::test]
async fn parts_are_told_apart_by_name_in_any_order_and_split_anywhere() {
    let body = [
        "a preamble\r\n",
        &part("pages", Some("1.txt"), "one\r\n--A"),
        &part("cover", Some(""), ""),
        &part("scan", None, "\r\n"),
        &part("input", Some("blob"), "\u{FEFF}{\"title\":\"t\"}"),
        &part("pages", Some("2.txt"), ""),
        END,
    ]
    .concat();
    let pages = [facts(Some("1.txt"), "one\r\n--A"), facts(Some("2.txt"), "")];
    let (app, expected) = (
        office(),
        json!({ "title": "t", "scan": facts(None, "\r\n"), "cover": null, "pages": pages }),
    );
    for size in 1..=body.len() {
        let chunks: Vec<_> =
            body.as_bytes().chunks(size).map(|chunk| Ok::<_, String>(chunk.to_vec())).collect();
        assert_eq!(
            send(&app, attach(), Body::from_stream(stream::iter(chunks))).await.json(),
            expected,
            "{size}"
        );
    }
    for cut in 0..body.len() - 2 {
        let half = body.as_bytes()[..cut].to_vec();
        assert_eq!(
            send(&app, attach(), half).await.errors(400),
            json!({ "root": "must be well-formed multipart/form-data" })
        );
    }
}

#[tokio::test]
async fn a_name_has_no_folders_or_control_characters() {
    let names = [
        ("../../etc/passwd", Some("passwd")),
        (r"C:\fakepath\Отчёт 日本.pdf", Some("Отчёт 日本.pdf")),
        ("say %22hi%22%0D%0A.txt", Some("say \"hi\".txt")),
        (r#"say \"hi\".txt"#, Some("say \"hi\".txt")),
        ("a\t\u{202E}txt.exe", Some("atxt.exe")),
        ("100%25.txt", Some("100%25.txt")),
        ("..", None),
        ("folder/", None),
    ];
    for (sent, name) in names {
        let answer = send(&office(), attach(), part("scan", Some(sent), "x") + END).await;
        assert_eq!(answer.json()["scan"], facts(name, "x"), "{sent}");
    }
}

#[tokio::test]
async fn a_missing_file_is_a_field_error_beside_the_others() {
    let cover = part("cover", Some("a"), "a");
    let body = [
        part("input", None, r#"{"title":7}"#),
        cover.clone(),
        cover,
        part("sacn", Some("a"), "a"),
        part("scan", Some(""), ""),
    ];
    let errors = json!({ "title": "must be a string", "scan": "is required", "cover": "must be one file", "sacn": "is not a known part" });
    assert_eq!(send(&office(), attach(), body.concat() + END).await.errors(400), errors);
    send(&office(), request("/v1/attach").header("x-api-key", "ann"), "{}").await.errors(415);
    assert_eq!(send(&office(), Request::put("/v1/photo"), ()).await.parts(), (200, Value::Null));
    assert_eq!(send(&office(), request("/v1/setPhoto"), "{}").await.parts(), (200, Value::Null));
}

#[tokio::test]
async fn a_form_from_another_site_is_refused_unless_a_header_has_a_credential() {
    let photo = async |request: Builder| {
        send(
            &office(),
            request.header("origin", "https://evil.example"),
            part("photo", None, "x") + END,
        )
        .await
    };
    assert_eq!(photo(form("setPhoto")).await.status, 403);
    assert_eq!(photo(form("photo").method("PUT")).await.status, 403);
    assert_eq!(photo(attach()).await.errors(400)["scan"], "is required");
}

/// It starts with `start`, and then has `filler` without end.
fn endless(start: String, filler: String) -> Body {
    let chunks = std::iter::once(start).chain(std::iter::repeat_n(filler, 100_000));
    let never_reached = std::iter::from_fn(|| panic!("it was read for too long"));
    Body::from_stream(stream::iter(chunks.chain(never_reached).map(Ok::<_, String>)))
}

#[tokio::test]
async fn endless_framing_and_countless_parts_are_refused() {
    let app = office_with(Options::default().body_limit(1000));
    let framing = "must have at most 16384 bytes between the contents of its parts";
    let cases = [
        (String::new(), "x".repeat(1000), framing),
        ("--B\r\nContent-Disposition: ".into(), "x".repeat(1000), framing),
        ("--B".into(), " ".repeat(1000), framing),
        (part("scan", None, "x") + END, "x".repeat(1000), framing),
        (String::new(), part("pages", Some("a"), "a").repeat(10), "must have at most 256 parts"),
        (part("input", None, ""), " ".repeat(1000), "must have at most 1000 bytes in `input`"),
    ];
    for (start, filler, message) in cases {
        assert_eq!(
            send(&app, attach(), endless(start, filler)).await.errors(413),
            json!({ "root": message })
        );
    }
    let too_large = endless(part("photo", None, ""), "x".repeat(1000));
    assert_eq!(
        send(&app, form("setPhoto"), too_large).await.errors(413)["root"],
        "must be at most 1000 bytes"
    );
}

#[tokio::test(start_paused = true)]
async fn an_upload_may_be_slow_but_may_not_stall() {
    for (piece, status) in [(2000, 200), (1, 408)] {
        let (sender, body) = chunked();
        tokio::spawn(async move {
            for chunk in [
                part("scan", None, ""),
                "x".repeat(piece),
                "x".repeat(piece),
                format!("\r\n{}{END}", part("cover", None, &"x".repeat(piece))),
            ] {
                _ = sender.send(chunk.into());
                tokio::time::sleep(Duration::from_secs(14)).await;
            }
        });
        assert_eq!(send(&office(), attach(), body).await.status, status);
    }
}

#[route(auth = none, body_limit = 100 << 20)]
async fn store(input: String, files: Vec<Upload>) -> Result<usize, _> {
    let on_disk =
        std::fs::read_dir(std::path::Path::new(&input).parent().unwrap()).internal()?.count();
    match input.rsplit('/').next() {
        Some("refuse") => fail!(err::conflict()),
        Some("panic") => panic!("with a file in hand"),
        Some("keep") => files.into_iter().next().unwrap().persist(&input).await.internal()?,
        _ => assert_eq!(files[0].bytes().await.internal()?.len() as u64, files[0].len()),
    }
    Ok(on_disk)
}

fn storing(folder: &std::path::Path, captures: &Captures) -> Router {
    let options = Options::default().upload_dir(folder).capture(captures.clone());
    Spec::new("T", "1").route(StoreRoute).mount("/v1", (), options).unwrap()
}

fn files(folder: &TempDir, action: &str, sizes: &[usize]) -> String {
    let files: String =
        sizes.iter().map(|size| part("files", Some("a"), &"x".repeat(*size))).collect();
    files + &part("input", None, &json!(folder.path().join(action)).to_string())
}

fn left_in(folder: &TempDir) -> usize {
    folder.path().read_dir().unwrap().count()
}

#[tokio::test]
async fn large_files_wait_on_disk_and_none_is_left() {
    let (folder, mib) = (TempDir::new().unwrap(), 1 << 20);
    let app = storing(folder.path(), &Captures::default());
    let store = async |action, sizes: &[usize], end| {
        send(&app, form("store"), files(&folder, action, sizes) + end).await
    };
    assert_eq!(store("read", &[mib], END).await.json(), 0);
    assert_eq!(store("read", &[mib + 1, 3 * mib, 1], END).await.json(), 2);
    assert_eq!(store("read", &[mib; 6], END).await.json(), 2);
    for (action, end, status) in [("refuse", END, 409), ("panic", END, 500), ("read", "", 400)] {
        assert_eq!((store(action, &[2 * mib], end).await.status, left_in(&folder)), (status, 0));
    }
    for size in [2 * mib, 5] {
        assert_eq!((store("keep", &[size], END).await.status, left_in(&folder)), (200, 1));
        assert_eq!(std::fs::read(folder.path().join("keep")).unwrap(), vec![b'x'; size]);
    }
}

#[tokio::test]
async fn a_hang_up_leaves_no_file() {
    let folder = TempDir::new().unwrap();
    let mut connection =
        Connection::open(serve(storing(folder.path(), &Captures::default())).await).await;
    let head = "POST /v1/store HTTP/1.1\r\nhost: x\r\ncontent-length: 9999999\r\ncontent-type: multipart/form-data; boundary=B";
    let start = format!("{head}\r\n\r\n{}", part("files", None, &"x".repeat(3 << 20)));
    tokio::io::AsyncWriteExt::write_all(&mut connection.0, start.as_bytes()).await.unwrap();
    until(|| left_in(&folder) == 1).await;
    drop(connection);
    until(|| left_in(&folder) == 0).await;
}

#[tokio::test]
async fn a_folder_that_takes_no_file_is_a_captured_500() {
    let (folder, captures) = (TempDir::new().unwrap(), Captures::default());
    let app = storing(&folder.path().join("missing"), &captures);
    send(&app, form("store"), files(&folder, "read", &[2 << 20]) + END).await.trace_id();
    assert!(captures.all()[0].starts_with("an upload cannot be written to disk"));
}

#[tokio::test]
async fn a_stranger_is_refused_before_any_of_the_upload_is_awaited() {
    let (_sender, body) = chunked();
    let refused = office().oneshot(form("attach").body(body).unwrap()).now_or_never();
    assert_eq!(refused.unwrap().unwrap().status(), 401);
}
