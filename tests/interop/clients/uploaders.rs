//! Uploads as other programs write them.

use std::fs;
use std::process::Command;

use reqwest::multipart::{Form, Part};
use support::http::serve;
use support::office::files::Attachment;

/// The name that is sent, and the one that the resolver gets.
const NAMES: [(&str, &str); 5] = [
    ("say \"hi\".txt", "say \"hi\".txt"),
    ("../../etc/notes.txt", "notes.txt"),
    ("C:\\Users\\ann\\scan.txt", "scan.txt"),
    ("отчёт 報告.txt", "отчёт 報告.txt"),
    ("a; name=b.txt", "a; name=b.txt"),
];

async fn url() -> String {
    format!("http://{}/office/attach", serve(support::office::router().unwrap()).await)
}

/// Each form has an empty `scan`, a `cover` input in which nothing was chosen, and a page per name.
fn assert_arrived(reply: &[u8]) {
    let got: Attachment = serde_json::from_slice(reply)
        .unwrap_or_else(|_| panic!("{}", String::from_utf8_lossy(reply)));
    assert_eq!((&*got.title, got.cover), ("Tax", None));
    assert_eq!((got.scan.name.as_deref(), got.scan.size), (Some("empty.txt"), 0));
    let pages: Vec<_> = got.pages.iter().map(|it| (it.name.as_deref(), &*it.start)).collect();
    assert_eq!(pages, NAMES.map(|(_, name)| (Some(name), "page")));
}

#[tokio::test]
async fn from_curl() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("empty.txt"), "").unwrap();
    fs::write(folder.path().join("page"), "page").unwrap();
    let mut curl = Command::new("curl");
    curl.current_dir(&folder).args(["--silent", "--noproxy", "*", "--oauth2-bearer", "ann"]);
    curl.args(["-F", "scan=@empty.txt", "-F", "cover=@empty.txt;filename=\"\""]);
    for (name, _) in NAMES {
        let quoted = name.replace('\\', "\\\\").replace('"', "\\\"");
        curl.args(["-F", &format!("pages=@page;filename=\"{quoted}\"")]);
    }
    curl.args(["-F", r#"input={"title":"Tax"}"#, &url().await]);
    let output = tokio::task::spawn_blocking(move || curl.output()).await.unwrap();
    assert_arrived(&output.expect("this test needs curl").stdout);
}

#[tokio::test]
async fn from_reqwest() {
    let file = |name: &'static str, content: &'static str| Part::text(content).file_name(name);
    let mut form = Form::new().part("scan", file("empty.txt", "")).part("cover", file("", ""));
    for (name, _) in NAMES {
        form = form.part("pages", file(name, "page"));
    }
    let request = reqwest::Client::new().post(url().await).bearer_auth("ann");
    let response = request.multipart(form.text("input", r#"{"title":"Tax"}"#)).send().await;
    assert_arrived(&response.unwrap().bytes().await.unwrap());
}
