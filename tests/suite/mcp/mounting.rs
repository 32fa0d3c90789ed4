//! Where the endpoint is, and whom it answers.

use callspec::{Mcp, Scheme};
use support::http::post;

use super::*;

const PING: &str = r#"{"jsonrpc":"2.0","id":1,"method":"ping"}"#;

#[route(auth = none)]
fn mcp() -> Result<(), _> {
    Ok(())
}

fn problems(spec: Spec, mcp: Mcp) -> String {
    let spec = spec.routes(theatre::routes());
    spec.mount("/v1", (), Options::default().mcp(mcp)).unwrap_err().to_string()
}

#[tokio::test]
async fn the_endpoint_is_there_only_if_a_route_opts_in_and_it_is_not_turned_off() {
    let no_tools = support::http::mount(theatre::CloseRoute);
    for app in [no_tools, theatre(Options::default().mcp(Mcp::off()))] {
        assert_eq!(post(&app, "mcp", PING).await.json()["error"], "ROUTE_NOT_FOUND");
    }
    assert_eq!(post(&support::http::mount(McpRoute), "mcp", "{}").await.text, "null");
}

#[tokio::test]
async fn it_can_be_moved_and_nested_and_takes_a_final_slash() {
    let options = Options::default().mcp(Mcp::default().path("/for/agents"));
    let spec = Spec::new("Test", "1").routes(theatre::routes()).route(McpRoute);
    let app = Router::new().nest("/shop", spec.mount("/v1", (), options).unwrap());
    for path in ["/shop/v1/for/agents", "/shop/v1/for/agents/"] {
        assert_eq!(send(&app, request(path), PING).await.json()["result"], json!({}));
    }
}

#[test]
fn a_clash_of_names_fails_the_mount_and_names_both() {
    #[route(auth = none, mcp(name = "book"))]
    fn reserve() -> Result<(), _> {
        Ok(())
    }

    let spec = Spec::new("Test", "1").route(McpRoute).route(ReserveRoute);
    let problems = problems(spec, Mcp::default());
    assert!(problems.contains("mounting::mcp` and the MCP endpoint are both at `/v1/mcp`"));
    assert!(
        problems.contains("reserve` and `")
            && problems.contains("::book` are both the tool `book`")
    );
}

#[test]
fn a_setting_that_cannot_work_fails_the_mount() {
    let default = Mcp::default;
    for (mcp, expected) in [
        (default().path("/"), r#"`Mcp::path` was given "/""#),
        (default().path("{id}"), "`Mcp::path` was given"),
        (default().path("docs/mcp"), "the MCP endpoint and the explorer are both under"),
        (default().allow_host("https://example.com"), "`Mcp::allow_host` was given"),
        (default().allow_host("*.example.com"), "`Mcp::allow_host` was given"),
        (default().allow_host(""), "`Mcp::allow_host` was given"),
        (default().allow_origin("example.com"), "`Mcp::allow_origin` was given"),
        (default().allow_origin("https://example.com/app"), "`Mcp::allow_origin` was given"),
        (default().resource_metadata(r#"https://a", b="c"#), "`Mcp::resource_metadata` was given"),
    ] {
        let problems = problems(Spec::new("Test", "1"), mcp);
        assert!(problems.contains(expected), "{problems}");
    }
}

#[tokio::test]
async fn hosts_and_origins_are_checked_and_a_refusal_names_the_option() {
    let local = Mcp::default();
    let deployed =
        local.clone().allow_host("api.example.com").allow_origin("https://app.example.com:443/");
    let anywhere = local.clone().allow_host("*");
    for (mcp, host, origin, option) in [
        (&local, "localhost:3000", None, None),
        (&local, "[::1]:3000", Some("http://127.0.0.1:6274"), None),
        (&local, "api.example.com", None, Some("allow_host")),
        (&local, "localhost.example.com", None, Some("allow_host")),
        (&local, "localhost", Some("https://example.com"), Some("allow_origin")),
        (&local, "localhost", Some("http://localhost:80@example.com"), Some("allow_origin")),
        (&local, "localhost", Some("null"), Some("allow_origin")),
        (&deployed, "API.example.com:8443", None, None),
        (&deployed, "api.example.com", Some("https://api.example.com"), None),
        (&deployed, "api.example.com", Some("https://app.example.com"), None),
        (&deployed, "api.example.com", Some("http://app.example.com"), Some("allow_origin")),
        (&deployed, "app.example.com", None, Some("allow_host")),
        (&anywhere, "pod-7.example", None, None),
        (&anywhere, "pod-7.example", Some("http://pod-7.example"), Some("allow_origin")),
    ] {
        let app = theatre(Options::default().mcp(mcp.clone()));
        // The first names its host as HTTP/1.1 does, and the second as HTTP/2 does.
        let heads =
            [request("/v1/mcp").header("host", host), request(&format!("http://{host}/v1/mcp"))];
        for head in heads {
            let head = origin.iter().fold(head, |head, origin| head.header("origin", *origin));
            let answer = send(&app, head, PING).await;
            assert_eq!(
                answer.status,
                if option.is_some() { 403 } else { 200 },
                "{host} {origin:?}"
            );
            assert!(option.is_none_or(|option| answer.text.contains(&format!("`Mcp::{option}`"))));
        }
    }
}

#[test]
fn a_tool_that_only_a_cookie_could_authenticate_fails_the_mount() {
    struct Visitor;

    impl Authenticate<()> for Visitor {
        const SCHEMES: &'static [Scheme] = &[Scheme::Cookie("session")];

        async fn authenticate(_: &str, _: &Parts, (): &()) -> Result<Option<Self>, Failure> {
            Ok(Some(Self))
        }
    }

    #[route(auth = Visitor, mcp)]
    fn basket() -> Result<(), _> {
        Ok(())
    }

    let problems = problems(Spec::new("Test", "1").route(BasketRoute), Mcp::default());
    assert!(
        problems.contains("basket` is a tool that only a cookie can authenticate"),
        "{problems}"
    );
}

#[tokio::test]
async fn it_can_ask_for_a_good_token_from_the_first_message_on() {
    let mcp = Mcp::default().require_auth().resource_metadata("https://example.com/meta");
    let app = theatre(Options::default().mcp(mcp));
    for (method, params) in
        [("initialize", r#""protocolVersion":"2025-11-25","#), ("tools/list", "")]
    {
        let with = async |name, value| {
            let (head, body) = message("2025-11-25", method, params);
            send(&app, head.header(name, value), body).await
        };
        for refused in [with("x-nothing", "").await, with("authorization", "Bearer bad").await] {
            assert_eq!(refused.parts(), (401, json!({ "error": "UNAUTHORIZED" })));
            assert!(refused.headers["www-authenticate"].to_str().unwrap().contains("/meta"));
        }
        assert!(with("authorization", "Bearer good").await.json()["result"].is_object());
    }
}

#[test]
fn asking_for_a_token_that_no_tool_can_check_fails_the_mount() {
    let options = Options::default().mcp(Mcp::default().require_auth());
    let problems = support::gallery::spec().mount("/v1", (), options).unwrap_err().to_string();
    assert!(problems.contains("`Mcp::require_auth` has nothing to check"), "{problems}");
}
