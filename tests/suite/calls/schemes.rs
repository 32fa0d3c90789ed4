//! Bearer tokens, API keys and cookies, and calls from other sites.

use axum::extract::FromRequestParts;
use axum::http::Request;
use axum::http::request::Parts;
use axum::routing::post;
use callspec::{Auth, Authenticate, Failure, Options, Scheme, Spec, route};
use serde_json::{Value, json};
use support::http::{Answer, mount, mount_with, request, send};
use support::log::{Captures, Log};

use super::{office, office_with, tool_message};

async fn with(app: &axum::Router, route: &str, headers: &[(&str, &str)]) -> Answer {
    let request = request(&format!("/v1/{route}")).header("host", "api.example.com");
    send(
        app,
        headers.iter().fold(request, |request, (name, value)| request.header(*name, *value)),
        "{}",
    )
    .await
}

fn user(name: &str, scheme: &str) -> (u16, Value) {
    (200, json!({ "name": name, "scheme": scheme }))
}

#[tokio::test]
async fn the_first_credential_that_is_present_decides() {
    let (app, cookie) = (office(), ("cookie", "theme=dark; session=bob"));
    let who = async |headers: &[_]| with(&app, "whoAmI", headers).await.parts();
    assert_eq!(who(&[cookie]).await, user("bob", "cookie"));
    assert_eq!(who(&[cookie, ("x-api-key", "ann")]).await, user("ann", "header"));
    assert_eq!(
        who(&[("x-api-key", "bob"), ("authorization", "Bearer ann")]).await,
        user("ann", "bearer")
    );
    assert_eq!(who(&[cookie, ("authorization", "Basic abc")]).await, user("bob", "cookie"));
    for bad in [("authorization", "Bearer eve"), ("x-api-key", "eve"), ("x-api-key", "")] {
        assert_eq!(who(&[cookie, bad]).await.0, 401, "{bad:?}");
    }
}

#[tokio::test]
async fn a_cookie_is_found_as_browsers_send_it() {
    let app = office();
    for cookie in [
        "session=\"ann\"",
        "a=b;session=%61nn",
        "name=x; my_session=bob; session=ann",
        "session=; session=ann",
    ] {
        assert_eq!(
            with(&app, "whoAmI", &[("cookie", cookie)]).await.parts(),
            user("ann", "cookie")
        );
    }
    let split = [("cookie", "a=b"), ("cookie", "session=ann")];
    assert_eq!(with(&app, "whoAmI", &split).await.parts(), user("ann", "cookie"));
}

#[tokio::test]
async fn a_stale_cookie_is_no_caller_but_a_bad_key_is_refused() {
    let app = office();
    assert_eq!(with(&app, "greet", &[("cookie", "session=eve")]).await.json(), "Hello");
    assert_eq!(with(&app, "greet", &[("cookie", "session=%FF")]).await.json(), "Hello");
    assert_eq!(with(&app, "whoAmI", &[("cookie", "session=eve")]).await.status, 401);
    assert_eq!(with(&app, "greet", &[("x-api-key", "eve")]).await.status, 401);
}

#[tokio::test]
async fn a_cookie_does_not_serve_another_site() {
    let app = office_with(Options::default().trust_origin("https://App.example.com:443/"));
    let (evil, trusted) =
        (("origin", "https://evil.example"), ("origin", "https://app.example.com"));
    let site = |value| ("sec-fetch-site", value);
    let cases: [(&[_], _); 10] = [
        (&[], 200),
        (&[site("same-origin"), evil], 200),
        (&[site("none")], 200),
        (&[site("same-site"), evil], 403),
        (&[site("cross-site")], 403),
        (&[site("cross-site"), trusted], 200),
        (&[trusted], 200),
        (&[("origin", "https://api.example.com")], 200),
        (&[evil], 403),
        (&[("origin", "null")], 403),
    ];
    for (headers, status) in cases {
        let by_cookie =
            with(&app, "whoAmI", &[headers, &[("cookie", "session=ann")]].concat()).await;
        assert_eq!(by_cookie.status, status, "{headers:?}");
        assert_eq!(by_cookie.text.contains("Options::trust_origin"), status == 403);
        assert_eq!(
            with(&app, "whoAmI", &[headers, &[("x-api-key", "ann")]].concat()).await.status,
            200
        );
    }
    let link = Request::get("/v1/projects").header("cookie", "session=ann");
    assert_eq!(send(&app, link.header("sec-fetch-site", "cross-site"), ()).await.status, 200);
}

#[test]
fn an_origin_that_no_browser_would_send_is_a_mistake() {
    for origin in
        ["app.example.com", "https://*.example.com", "https://example.com/app", "*", "null"]
    {
        let mounted = Spec::new("T", "1").mount("/v1", (), Options::default().trust_origin(origin));
        assert!(mounted.unwrap_err().to_string().contains("`Options::trust_origin` was given"));
    }
}

#[tokio::test]
async fn mcp_reads_no_cookie() {
    let message = tool_message("whoAmI", &json!({}));
    let by = |name, value| request("/v1/mcp").header(name, value);
    assert_eq!(send(&office(), by("cookie", "session=ann"), message.clone()).await.status, 401);
    assert_eq!(send(&office(), by("x-api-key", "ann"), message).await.status, 200);
}

#[tokio::test]
async fn no_credential_is_logged() {
    let (log, app) = (Log::start(), office());
    for header in
        [("authorization", "Bearer canary"), ("x-api-key", "canary"), ("cookie", "session=canary")]
    {
        assert_eq!(with(&app, "whoAmI", &[header]).await.status, 401);
    }
    send(&app, Request::get("/v1/projects?text=canary").header("x-api-key", "ann"), ()).await;
    assert_eq!((log.lines("callspec: method=").len(), log.lines("canary").len()), (4, 0));
    assert!(!format!("{:?}", callspec::Cookie::new("session", "canary")).contains("canary"));
}

#[derive(Clone)]
pub struct Member;

impl Authenticate<()> for Member {
    const SCHEMES: &'static [Scheme] = &[Scheme::Cookie("member")];

    async fn authenticate(_: &str, _: &Parts, (): &()) -> Result<Option<Self>, Failure> {
        Ok(Some(Self))
    }
}

#[tokio::test]
async fn a_401_asks_for_no_bearer_token_where_none_would_do() {
    #[route(auth = Member)]
    fn lounge() -> Result<(), _> {
        Ok(())
    }

    let answer = with(&mount(LoungeRoute), "lounge", &[("authorization", "Bearer x")]).await;
    assert_eq!(
        (answer.status, &answer.headers["www-authenticate"]),
        (401, &"Cookie realm=\"api\"".parse().unwrap())
    );
}

#[tokio::test]
async fn a_plain_handler_has_the_same_protection() {
    let layer = Options::default().trust_origin("https://app.example.com").layer();
    let app = axum::Router::new().route("/v1/plain", post(async |_: Auth<Member>| ())).layer(layer);
    for (origin, status) in [("https://evil.example", 403), ("https://app.example.com", 200)] {
        assert_eq!(
            with(&app, "plain", &[("cookie", "member=1"), ("origin", origin)]).await.status,
            status
        );
    }
}

#[tokio::test]
async fn a_guard_cannot_ask_for_a_caller_that_the_documents_do_not_know() {
    struct Curious;

    impl FromRequestParts<()> for Curious {
        type Rejection = Failure;

        async fn from_request_parts(request: &mut Parts, state: &()) -> Result<Self, Failure> {
            _ = Auth::<Member>::from_request_parts(request, state).await;
            Ok(Self)
        }
    }

    #[route(auth = none, guards(Curious))]
    fn lobby() -> Result<(), _> {
        Ok(())
    }

    let captures = Captures::default();
    let app = mount_with(LobbyRoute, Options::default().capture(captures.clone()));
    with(&app, "lobby", &[]).await.trace_id();
    with(&app, "lobby", &[("cookie", "member=1")]).await.trace_id();
    assert!(captures.all()[0].contains("set `auth` on the route"));
}
