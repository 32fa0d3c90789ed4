//! Uploads and downloads, in both clients.

use std::error::Error;
use std::time::Duration;
use std::{fs, io};

use axum::Router;
use axum::http::HeaderValue;
use axum::routing::post;
use callspec::client::{CallError, Client, IncomingFile, NetworkError, OutgoingFile, Step};
use callspec::client::{TestClient, contract};
use callspec::{Download, Events, Failure, Internalize, Options, Spec, Upload, route};
use futures_util::{StreamExt, stream};
use support::office::files::routes::{AttachRoute, ExportBrokenRoute, ExportFailure};
use support::office::files::routes::{ExportLargeRoute, ExportRoute, SetPhotoRoute};
use support::office::files::{Export, FileFacts, Note};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::time::{Instant, sleep};

use super::{as_ann, both};

fn facts(name: Option<&str>, content_type: &str, content: &str) -> FileFacts {
    FileFacts {
        name: name.map(Into::into),
        content_type: Some(content_type.into()),
        size: content.len() as u64,
        start: content.chars().take(64).collect(),
    }
}

const ANY: &str = "application/octet-stream";

#[tokio::test]
async fn files_go_from_memory_from_disk_and_from_a_stream() {
    let (folder, long) = (tempfile::tempdir().unwrap(), "0123456789".repeat(200_000));
    let path = folder.path().join("März \"1\".txt");
    fs::write(&path, &long).unwrap();
    for client in as_ann().await {
        let pieces = stream::iter(["pa", "ge"].map(Ok::<_, io::Error>));
        let route = AttachRoute.with_files(
            OutgoingFile::path(&path).content_type("text/plain"),
            Some(OutgoingFile::bytes(long.clone()).name("a\r\nb.png")),
            vec![OutgoingFile::stream(pieces), OutgoingFile::bytes("")],
        );
        let call = tokio::spawn(client.call(route, &Note { title: "Tax".into() }));
        let got = call.await.unwrap().unwrap();
        assert_eq!(got.title, "Tax");
        assert_eq!(got.scan, facts(Some("März \"1\".txt"), "text/plain", &long));
        assert_eq!(got.cover, Some(facts(Some("ab.png"), ANY, &long)));
        assert_eq!(got.pages, [facts(None, ANY, "page"), facts(None, ANY, "")]);
    }
}

#[tokio::test]
async fn a_route_that_needs_no_file_is_called_with_or_without() {
    for client in as_ann().await {
        assert_eq!(client.call(SetPhotoRoute, &()).await.unwrap(), None);
        assert_eq!(client.call(SetPhotoRoute.with_files(None), &()).await.unwrap(), None);
        let with_photo = SetPhotoRoute.with_files(Some(OutgoingFile::bytes("png")));
        assert_eq!(client.call(with_photo, &()).await.unwrap(), Some(facts(None, ANY, "png")));
    }
}

#[tokio::test]
async fn a_file_that_cannot_be_sent_whole_fails_its_call() {
    let folder = tempfile::tempdir().unwrap();
    for client in as_ann().await {
        let send = |file| client.call(SetPhotoRoute.with_files(Some(file)), &());
        let once = OutgoingFile::stream(stream::iter([Ok::<_, io::Error>("png")]));
        send(once.clone()).await.unwrap();
        for (file, cause) in [
            (OutgoingFile::path(folder.path().join("gone.png")), "gone.png` cannot be read"),
            (OutgoingFile::path(folder.path()), "` cannot be read"),
            (OutgoingFile::bytes("png").content_type("a\nb"), "content type is malformed"),
            (once, "stream was already sent"),
        ] {
            let error = send(file).await.unwrap_err();
            assert_eq!(error.to_string(), "NETWORK_ERROR: the request could not be made");
            assert!(error.source().unwrap().to_string().ends_with(cause), "{error:?}");
        }
        let broken = stream::iter([Ok("half"), Err(io::Error::other("the disk is gone"))]);
        let error = send(OutgoingFile::stream(broken)).await.unwrap_err();
        assert_eq!(error.code(), "NETWORK_ERROR");
    }
}

#[tokio::test(start_paused = true)]
async fn an_upload_may_be_slow_but_not_stalled() {
    let client = TestClient::new(support::office::router().unwrap(), "/office");
    let client = client.with_timeout(Duration::from_secs(1));
    let send = |pauses: Vec<u64>| {
        let pieces = stream::iter(pauses).then(async |seconds| {
            sleep(Duration::from_secs(seconds)).await;
            Ok::<_, io::Error>(vec![b'x'; 1 << 16])
        });
        let route = SetPhotoRoute.with_files(Some(OutgoingFile::stream(pieces)));
        client.with_idle_timeout(Duration::from_secs(3)).call(route, &())
    };
    assert_eq!(send(vec![2; 10]).await.unwrap().unwrap().size, 10 << 16);

    let start = Instant::now();
    let error = send(vec![2, 600]).await.unwrap_err();
    assert_eq!(error.to_string(), "NETWORK_ERROR: the call timed out");
    assert_eq!(start.elapsed().as_secs(), 5);
}

#[route(auth = none)]
async fn mirror(file: Upload) -> Result<Download, _> {
    Ok(Download::bytes(file.bytes().await.internal()?))
}

#[route(auth = none)]
async fn sizes(file: Upload, events: Events<u64>) -> Result<(), _> {
    Ok(events.send(file.len()).await?)
}

#[tokio::test]
async fn an_upload_may_answer_with_a_file_or_with_events() {
    let spec = Spec::new("Test", "1").route(MirrorRoute).route(SizesRoute);
    for client in both(spec.mount("", (), Options::default()).unwrap(), "").await {
        let file = OutgoingFile::bytes("tea");
        let back = client.download(MirrorRoute.with_files(file.clone()), &()).await.unwrap();
        assert_eq!((back.name(), back.size()), (None, Some(3)));
        assert_eq!(back.bytes().await.unwrap(), "tea");
        let mut sizes = client.stream(SizesRoute.with_files(file), &()).await.unwrap();
        assert_eq!(sizes.next().await.unwrap().unwrap(), Step::Event(3));
    }
}

#[tokio::test]
async fn a_download_has_its_name_and_bytes_or_a_typed_failure() {
    let folder = tempfile::tempdir().unwrap();
    let export = |name: &str| Export { name: name.into(), text: "a,b".into() };
    for client in as_ann().await {
        let file = client.download(ExportRoute, &export("März; \"1\" 50%.csv")).await.unwrap();
        assert_eq!((file.name(), file.size()), (Some("März; \"1\" 50%.csv"), Some(3)));
        let path = folder.path().join("saved");
        assert_eq!(tokio::spawn(file.save(path.clone())).await.unwrap().unwrap(), 3);
        assert_eq!(fs::read_to_string(path).unwrap(), "a,b");

        let error = client.download(ExportRoute, &export("secret")).await.unwrap_err();
        assert!(matches!(error, CallError::Route(ExportFailure::Classified(_), _)));
    }
}

#[tokio::test]
async fn the_reply_limit_bounds_only_a_download_that_is_held_in_memory() {
    for client in as_ann().await.map(|client| client.with_reply_limit(1000)) {
        let (mut file, mut size) = (client.download(ExportLargeRoute, &2).await.unwrap(), 0);
        while let Some(chunk) = file.chunk().await.unwrap() {
            size += chunk.len();
        }
        assert_eq!((size, file.size()), (2 << 20, None));
        let whole = client.download(ExportLargeRoute, &2).await.unwrap().bytes().await;
        assert_eq!(whole.unwrap_err().code(), "UNKNOWN_ERROR");
    }
}

#[tokio::test]
async fn a_cut_download_is_never_a_success_and_replaces_no_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("report");
    fs::write(&path, "old").unwrap();
    for client in as_ann().await {
        let open = async || client.download(ExportBrokenRoute, &()).await.unwrap();
        assert_eq!(open().await.bytes().await.unwrap_err().code(), "NETWORK_ERROR");

        let mut file = open().await;
        while file.chunk().await.is_ok_and(|chunk| chunk.is_some()) {}
        assert_eq!(file.chunk().await.unwrap_err().code(), "NETWORK_ERROR");
        assert_eq!(file.bytes().await.unwrap_err().code(), "NETWORK_ERROR");

        let error = open().await.save(&path).await.unwrap_err();
        assert!(error.get_ref().unwrap().is::<NetworkError>());
        assert_eq!(fs::read_to_string(&path).unwrap(), "old");
        assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    }
}

struct ForeignRoute;

contract! { ForeignRoute = "file", output(IncomingFile), failure(Failure) }

async fn foreign(disposition: Option<&'static str>) -> Result<IncomingFile, CallError> {
    let header = disposition.map(|text| [("content-disposition", HeaderValue::from_static(text))]);
    let app = Router::new().route("/file", post(async move || (header, "Sign in")));
    TestClient::new(app, "").download(ForeignRoute, &()).await
}

#[tokio::test]
async fn a_name_from_any_server_is_safe_to_join_to_a_folder() {
    for (disposition, name) in [
        ("attachment; FILENAME=a.txt", Some("a.txt")),
        (r#"attachment; filename="a; filename*=\"b\".txt""#, Some(r#"a; filename*="b".txt"#)),
        ("attachment; filename*=utf-8'de'M%C3%A4rz; filename=Marz", Some("März")),
        ("attachment; filename*=UTF-8''%FF; filename=plain", Some("plain")),
        ("attachment; filename*=UTF-8''..%2F..%5Cup%0A.txt", Some("up.txt")),
        ("attachment; filename*=UTF-8''a%E2%80%AEtxt.exe", Some("atxt.exe")),
        ("attachment; filename=\"a/..\"", None),
        ("attachment", None),
    ] {
        assert_eq!(foreign(Some(disposition)).await.unwrap().name(), name, "{disposition}");
    }
}

#[tokio::test]
async fn a_page_in_place_of_the_file_is_unknown() {
    let error = foreign(None).await.unwrap_err();
    assert!(matches!(error, CallError::Unknown(page) if page.body() == b"Sign in"));
}

#[tokio::test]
async fn a_file_that_only_a_closed_connection_would_end_is_unknown() {
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let client = Client::new(format!("http://{}", listener.local_addr().unwrap())).unwrap();
    tokio::spawn(async move {
        let (mut socket, mut request) = (listener.accept().await.unwrap().0, Vec::new());
        while !request.ends_with(b"{}") && socket.read_buf(&mut request).await.unwrap() > 0 {}
        let reply = b"HTTP/1.0 200 OK\r\ncontent-disposition: attachment\r\n\r\nhal";
        socket.write_all(reply).await.unwrap();
    });
    assert_eq!(
        client.download(ForeignRoute, &()).await.unwrap_err().to_string(),
        "UNKNOWN_ERROR: status 200, but the reply does not say where the file ends"
    );
}
