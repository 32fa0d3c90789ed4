//! The explorer as it is served. `tests/documents` opens it in a browser.

use axum::Router;
use axum::http::Request;
use callspec::{Explorer, Mcp, Options, Spec, SpecError};
use serde_json::{Value, json};
use support::http::{get, post, send};
use support::office::{self, Office};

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
    let moved = mount("/v1", Explorer::default().path("/help/api/")).unwrap();
    for (app, page) in [
        (&at("/"), "/docs"),
        (&at("/v1"), "/v1/docs"),
        (&nested, "/shop/v1/docs"),
        (&moved, "/v1/help/api"),
    ] {
        for path in [page.to_owned(), format!("{page}/")] {
            let page = get(app, &path).await;
            assert_eq!(page.headers["content-type"], "text/html; charset=utf-8");
            let links = links(&path, &page.text);
            assert_eq!(links.len(), 6);
            for link in links {
                assert!(get(app, &link).await.headers.contains_key("etag"), "{link} from {path}");
            }
        }
    }
    assert_eq!(get(&nested, "/shop/docs").await.text, "the app's own");
    assert_eq!(get(&moved, "/v1/docs").await.status, 404);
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
    let explorer = explorer.link("<b>", "/\"><i>").favicon("/\"tab").css("</style><script>");
    let app = mount("/v1", explorer).unwrap();
    let page = get(&app, "/v1/docs").await.text;
    assert!(page.contains("<title>&lt;/title>{logo}&amp;</title>"), "{page}");
    assert!(page.contains(r#"src="/a&quot; onerror=&quot;b" alt="">"#), "{page}");
    assert!(page.contains(r#"<a href="/&quot;>&lt;i>">&lt;b></a>"#), "{page}");
    assert!(page.contains(r#"<link rel="icon" href="/&quot;tab">"#), "{page}");
    assert_eq!(get(&app, "/v1/docs/custom.css").await.text, "</style><script>\n");
}

#[tokio::test]
async fn the_policy_allows_no_other_origin_but_that_of_the_logo() {
    for (logo, images) in [
        ("/logo.svg", "img-src 'self' data: blob:"),
        ("https://example.com:8443/a;b.svg", "img-src 'self' data: blob: https://example.com:8443"),
    ] {
        let page = get(&mount("/v1", Explorer::default().logo(logo)).unwrap(), "/v1/docs").await;
        let policy = page.headers["content-security-policy"].to_str().unwrap();
        assert!(policy.starts_with("default-src 'none'; script-src 'self'; connect-src 'self';"));
        assert!(policy.contains(&format!("{images};")), "{policy}");
    }
}

#[test]
fn a_setting_that_cannot_work_fails_the_mount() {
    let default = Explorer::default;
    for (explorer, method) in [
        (default().accent("#fff;}"), "accent"),
        (default().accent("0f766e"), "accent"),
        (default().logo("logo.svg"), "logo"),
        (default().dark_logo("logo.svg"), "dark_logo"),
        (default().favicon("icon.png"), "favicon"),
        (default().link("Run", "javascript:1"), "link"),
        (default().path("{id}"), "path"),
        (default().logo("//example.com/logo.svg"), "logo"),
        (default().logo("javascript:1"), "logo"),
        (default().logo("https://a;script-src*/logo.svg"), "logo"),
    ] {
        let problems = mount("/v1", explorer).unwrap_err().to_string();
        assert!(problems.contains(&format!("`Explorer::{method}` was given")), "{problems}");
    }
}

#[test]
fn it_cannot_take_the_path_of_a_document() {
    let problems = mount("/v1", Explorer::default().path("openapi.json")).unwrap_err().to_string();
    assert!(
        problems.contains("the explorer and the OpenAPI document are both under"),
        "{problems}"
    );
}

#[tokio::test]
async fn its_guide_has_the_mcp_endpoint_only_where_there_are_tools() {
    let mcp = async |mcp: Mcp| {
        let app = office::spec().mount("/v1", Office::default(), Options::default().mcp(mcp));
        get(&app.unwrap(), "/v1/docs/facts.json").await.json()["mcp"].take()
    };
    let moved = mcp(Mcp::default().path("agents")).await;
    assert_eq!(moved["path"], "agents");
    assert_eq!(
        moved["headers"],
        json!({ "Authorization": "Bearer YOUR_TOKEN", "x-tenant": "YOUR_VALUE" })
    );
    assert_eq!(mcp(Mcp::off()).await, json!(null));
}

#[test]
fn an_export_has_every_file_that_its_page_names() {
    let folder = tempfile::tempdir().unwrap();
    let (site, options) = (folder.path().join("site"), Options::default());
    office::spec().export_explorer("https://api.example.com:8443/a/v1/", &options, &site).unwrap();

    let read = |name: &str| std::fs::read_to_string(site.join(name)).unwrap();
    let page = read("index.html");
    assert!(page.contains("connect-src 'self' https://api.example.com:8443;"), "{page}");
    for link in links("/index.html", &page) {
        assert!(site.join(&link[1..]).is_file(), "{link}");
    }
    let openapi: Value = read("openapi.json").parse().unwrap();
    assert_eq!(openapi["servers"][0]["url"], "https://api.example.com:8443");
    assert!(openapi["paths"]["/a/v1/signIn"].is_object());

    let error = office::spec().export_explorer("api.example.com", &options, &site).unwrap_err();
    assert!(error.to_string().contains("`export_explorer` was given"), "{error}");
}

#[test]
fn it_turns_on_no_feature_of_the_user_s_own_rust_embed() {
    let mut tree = std::process::Command::new(env!("CARGO"));
    tree.args([
        "tree",
        "--offline",
        "-p",
        "callspec",
        "--features",
        "explorer",
        "--edges",
        "normal",
    ]);
    let tree = String::from_utf8(tree.output().unwrap().stdout).unwrap();
    assert!(tree.contains("axum") && !tree.contains("rust-embed"), "{tree}");
}
