//! The explorer as it is served. `tests/documents` opens it in a browser.

use axum::Router;
use axum::http::Request;
use callspec::{Explorer, Options, Spec, SpecError};
use support::http::{get, post, send};

fn mount(base: &str, explorer: Explorer) -> Result<Router, SpecError> {
    Spec::new("Test", "1").mount(base, (), Options::default().explorer(explorer))
}

/// The paths that a page links to, as a browser would resolve them.
fn links(path: &str, page: &str) -> Vec<String> {
    let starts = ["src=\"", "href=\""].into_iter().flat_map(|start| page.split(start).skip(1));
    let resolve = |link: &str| {
        let mut segments: Vec<&str> = path.split('/').collect();
        segments.pop();
        for segment in link.split('/') {
            match segment {
                "." => {}
                ".." => drop(segments.pop()),
                name => segments.push(name),
            }
        }
        segments.join("/")
    };
    let links = starts.filter_map(|rest| rest.split('"').next());
    links.filter(|link| !link.starts_with("data:")).map(resolve).collect()
}

#[tokio::test]
async fn its_links_hold_with_or_without_a_final_slash_a_base_or_a_nest() {
    let at = |base| mount(base, Explorer::default()).unwrap();
    let nested = Router::new().nest("/shop", at("/v1")).fallback(async || "the app's own");
    for (app, base) in [(&at("/"), ""), (&at("/v1"), "/v1"), (&nested, "/shop/v1")] {
        for path in [format!("{base}/docs"), format!("{base}/docs/")] {
            let page = get(app, &path).await;
            assert_eq!(page.headers["content-type"], "text/html; charset=utf-8");
            let links = links(&path, &page.text);
            assert_eq!(links.len(), 5);
            for link in links {
                assert!(get(app, &link).await.headers.contains_key("etag"), "{link} from {path}");
            }
        }
    }
    assert_eq!(get(&nested, "/shop/docs").await.text, "the app's own");
}

#[tokio::test]
async fn its_script_is_sent_once_and_other_requests_get_the_envelope() {
    let app = mount("/v1", Explorer::default()).unwrap();
    let etag = get(&app, "/v1/docs/scalar.js").await.headers["etag"].clone();
    let again = Request::get("/v1/docs/scalar.js").header("if-none-match", etag);
    assert_eq!(send(&app, again, ()).await.status, 304);
    for (answer, status) in
        [(post(&app, "docs", "{}").await, 405), (get(&app, "/v1/docs/x").await, 404)]
    {
        assert_eq!(
            (answer.status, answer.json()["error"].take()),
            (status, "ROUTE_NOT_FOUND".into())
        );
    }
}

#[tokio::test]
async fn it_goes_off_with_the_documents() {
    let app = Spec::new("Test", "1").mount("/v1", (), Options::default().docs(false)).unwrap();
    for path in ["/v1/docs", "/v1/docs/", "/v1/docs/scalar.js"] {
        assert_eq!(get(&app, path).await.status, 404);
    }
}

#[tokio::test]
async fn settings_stay_text() {
    let explorer = Explorer::default().title("</title>{logo}&").logo("/a\" onerror=\"b");
    let page = get(&mount("/v1", explorer).unwrap(), "/v1/docs").await.text;
    assert!(page.contains("<title>&lt;/title>{logo}&amp;</title>"), "{page}");
    assert!(page.contains(r#"<img src="/a&quot; onerror=&quot;b" alt="">"#), "{page}");
}

#[tokio::test]
async fn the_policy_allows_no_other_origin_but_that_of_the_logo() {
    for (logo, images) in [
        ("/logo.svg", "img-src 'self' data:"),
        ("https://example.com:8443/a;b.svg", "img-src 'self' data: https://example.com:8443"),
    ] {
        let page = get(&mount("/v1", Explorer::default().logo(logo)).unwrap(), "/v1/docs").await;
        let policy = page.headers["content-security-policy"].to_str().unwrap();
        assert!(policy.starts_with("default-src 'none'; script-src 'self'; connect-src 'self';"));
        assert!(policy.ends_with(images), "{policy}");
    }
}

#[test]
fn a_setting_that_cannot_work_fails_the_mount() {
    let default = Explorer::default;
    for (explorer, method) in [
        (default().accent("#fff;}"), "accent"),
        (default().accent("0f766e"), "accent"),
        (default().logo("logo.svg"), "logo"),
        (default().logo("//example.com/logo.svg"), "logo"),
        (default().logo("javascript:1"), "logo"),
        (default().logo("https://a;script-src*/logo.svg"), "logo"),
    ] {
        let problems = mount("/v1", explorer).unwrap_err().to_string();
        assert!(problems.contains(&format!("`Explorer::{method}` was given")), "{problems}");
    }
}
