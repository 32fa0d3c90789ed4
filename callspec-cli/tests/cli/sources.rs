//! Files, folders and URLs as sources, good and bad.

use std::io::{BufRead as _, BufReader, Write as _};
use std::net::TcpListener;
use std::thread;

use crate::support::{Folder, Run, SIGNUP, client};

/// Serves on loopback until the test ends. `answer` gets the request's head, in lower case, and
/// gives the status with any headers, and the body.
fn serve(answer: impl Fn(&str) -> (String, &'static str) + Send + 'static) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let origin = format!("http://{}", listener.local_addr().unwrap());
    thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let lines = BufReader::new(&stream).lines().map_while(Result::ok);
            let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
            let (status, body) = answer(&head.join("\n").to_lowercase());
            write!(stream, "HTTP/1.1 {status}\r\nconnection: close\r\n\r\n{body}").unwrap();
        }
    });
    origin
}

/// Runs over an old output, which must then be either whole or the new client.
fn generate(folder: &Folder, args: &[&str]) -> Run {
    let run = folder.write("api.ts", "old").run(&[args, &["--output", "api.ts"]].concat());
    let expected = if run.code == Some(0) { client(SIGNUP) } else { "old".to_owned() };
    assert_eq!(folder.read("api.ts"), expected);
    run
}

#[test]
fn a_bad_document_is_explained_and_leaves_the_old_output() {
    let folder = Folder::new();
    generate(&folder, &["gone.json"]).failed(2, "cannot read gone.json: ");
    generate(&folder, &["."]).failed(2, "callspec.json: ");
    generate(&folder, &["localhost:3000/v1"]).failed(2, "a URL begins with http://");
    let cases = [
        ("<!doctype html><p>Sign in", "this is HTML"),
        (r#"{"openapi": "3.1.0", "paths": {}}"#, "this is an OpenAPI document"),
        (&SIGNUP.replace("\"2.0\"", "\"4.0\""), "version is \"4.0\""),
        (&SIGNUP[..200], "this is not JSON"),
        ("", "this is not JSON"),
        (&SIGNUP.replace("\"none\"", "\"basic\""), "at `routes.register.auth`"),
    ];
    for (text, message) in cases {
        generate(folder.write("bad.json", text), &["bad.json"]).failed(2, message);
    }
}

#[test]
fn a_byte_order_mark_crlf_and_a_later_minor_version_change_nothing() {
    let text = format!("\u{feff}{}", SIGNUP.replace('\n', "\r\n").replace("\"2.0\"", "\"2.7\""));
    generate(Folder::new().write("callspec.json", text), &["."]).succeeded();
}

#[test]
fn a_url_names_a_mount_or_the_file() {
    let origin = serve(|head| match head.split(' ').nth(1).unwrap() {
        "/v1/callspec.json" | "/v2/callspec.json?key=1" | "/pinned.json" => {
            ("200 OK".into(), SIGNUP)
        }
        "/old/callspec.json" => ("301 Moved\r\nlocation: /pinned.json".into(), ""),
        "/app/callspec.json" => ("200 OK".into(), "<html>"),
        _ => ("404 Not Found".into(), ""),
    });
    let fetch = |path| generate(&Folder::new(), &[&format!("{origin}{path}")]);
    for path in ["/v1", "/v1/", "/v1/callspec.json", "/v2?key=1", "/pinned.json", "/old"] {
        fetch(path).succeeded();
    }
    fetch("/app").failed(2, "this is HTML");
    fetch("/v3?key=secret").failed(2, "/v3/callspec.json: the server answered 404 Not Found");
}

#[test]
fn headers_open_a_protected_mount() {
    let origin = serve(|head| {
        let admitted = head.contains("authorization: bearer a:b") && head.contains("x-team: 7");
        if admitted { ("200 OK".into(), SIGNUP) } else { ("401 Unauthorized".into(), "") }
    });
    let folder = Folder::new();
    generate(&folder, &[&origin]).failed(2, "401 Unauthorized; give credentials with --header");
    let headers = ["--header", "Authorization: Bearer a:b", "--header", "X-Team:7"];
    generate(&folder, &[&[origin.as_str()], headers.as_slice()].concat()).succeeded();
    folder.run(&[&["diff", &origin, &origin], headers.as_slice()].concat()).succeeded();

    let run = generate(&folder, &[&origin, "--header", "Bearer hunter2"]);
    run.failed(2, "--header must have the form");
    assert!(!run.stderr.contains("hunter2"));
}

#[test]
fn headers_do_not_follow_a_redirect_to_another_origin() {
    let other = serve(|_| ("200 OK".into(), SIGNUP));
    let origin = serve(move |_| (format!("302 Found\r\nlocation: {other}/callspec.json"), ""));
    let folder = Folder::new();
    generate(&folder, &[&origin]).succeeded();
    generate(&folder, &[&origin, "--header", "X-Key: 1"]).failed(2, "not sent to another origin");
}

#[test]
fn a_reply_that_is_cut_off_is_an_error() {
    let origin = serve(|_| ("200 OK\r\ncontent-length: 100000".into(), SIGNUP));
    generate(&Folder::new(), &[&origin]).failed(2, &format!("cannot read {origin}/callspec.json"));
}
