//! REST paths, as a second way into a route.

use axum::Router;
use axum::http::Request;
use callspec::{Options, Spec, group, route};
use serde_json::{Value, json};
use support::http::{Answer, get, mount, post, send};
use support::office::projects::{NewProject, Project, ProjectId};

use super::{as_ann, office};

async fn rest(app: &Router, method: &str, path: &str, body: Option<Value>) -> Answer {
    let request =
        Request::builder().method(method).uri(format!("/v1{path}")).header("x-api-key", "ann");
    match body {
        Some(body) => {
            send(app, request.header("content-type", "application/json"), body.to_string()).await
        }
        None => send(app, request, ()).await,
    }
}

#[tokio::test]
async fn a_resource_is_created_read_changed_and_deleted() {
    let (app, project) = (office(), |name| json!({ "id": 1, "name": name }));
    assert_eq!(
        rest(&app, "POST", "/projects", Some(json!({ "name": "a" }))).await.parts(),
        (201, project("a"))
    );
    assert_eq!(
        rest(&app, "PATCH", "/projects/1", Some(json!({ "name": "b" }))).await.parts(),
        (200, project("b"))
    );
    assert_eq!(
        rest(&app, "GET", "/projects?ids=1&ids=2", None).await.json(),
        json!([project("b")])
    );
    let head = rest(&app, "HEAD", "/projects/1", None).await;
    assert_eq!((head.status, head.text.as_str()), (200, ""));
    let taken = rest(&app, "POST", "/projects", Some(json!({ "name": "b" }))).await;
    assert_eq!(taken.parts(), (409, json!({ "error": "NAME_TAKEN", "data": { "by": 1 } })));

    let deleted = rest(&app, "DELETE", "/projects/1", None).await;
    assert_eq!(
        (deleted.status, deleted.text.as_str(), deleted.headers.get("content-type")),
        (204, "", None)
    );
    assert_eq!(
        rest(&app, "GET", "/projects/1", None).await.parts(),
        (404, json!({ "error": "NOT_FOUND" }))
    );
    assert_eq!(send(&app, as_ann("createProject"), r#"{"name":"c"}"#).await.status, 200);
}

#[tokio::test]
async fn a_shared_cache_keeps_no_callers_reply() {
    assert_eq!(rest(&office(), "GET", "/projects", None).await.headers["cache-control"], "private");
    assert!(!get(&mount(LookUpRoute), "/v1/a/b/value").await.headers.contains_key("cache-control"));
}

#[tokio::test]
async fn no_value_is_silently_ignored() {
    let cases = [
        (
            "PATCH",
            "/projects/1",
            Some(json!({ "id": 1, "name": "" })),
            json!({ "id": "is already in the path", "name": "must not be empty" }),
        ),
        ("GET", "/projects/1?id=2", None, json!({ "id": "is already in the path" })),
        (
            "POST",
            "/projects?name=b",
            Some(json!({ "name": "a" })),
            json!({ "name": "must be sent in the body" }),
        ),
        (
            "DELETE",
            "/projects/1",
            Some(json!({ "force": true })),
            json!({ "force": "must be sent in the query" }),
        ),
        (
            "GET",
            "/projects?limit=1&limit=2&txet=a",
            None,
            json!({ "limit": "must be given once", "txet": "is not a known field" }),
        ),
        (
            "GET",
            "/projects?text=%FF&ids=1&ids=x",
            None,
            json!({ "text": "must be UTF-8 text", "ids.1": "must be a whole number" }),
        ),
        ("GET", "/projects/1,%22id%22:2", None, json!({ "id": "must be a whole number" })),
        ("PATCH", "/projects/1", Some(json!([])), json!({ "root": "must be an object" })),
        ("PATCH", "/projects/1", None, json!({ "name": "is required" })),
    ];
    for (method, path, body, errors) in cases {
        assert_eq!(
            rest(&office(), method, path, body).await.errors(400),
            errors,
            "{method} {path}"
        );
    }
    let form = Request::post("/v1/projects")
        .header("x-api-key", "ann")
        .header("content-type", "text/plain");
    send(&office(), form, r#"{"name":"a"}"#).await.errors(415);
}

#[tokio::test]
async fn another_method_or_path_is_not_found() {
    let refused = rest(&office(), "PUT", "/projects/1", None).await;
    assert_eq!((refused.status, &refused.json()["error"]), (405, &json!("ROUTE_NOT_FOUND")));
    assert_eq!(refused.headers["allow"], "GET,HEAD,PATCH,DELETE");
    for path in ["/projects/", "/projects/1/x"] {
        assert_eq!(rest(&office(), "GET", path, None).await.json()["error"], "ROUTE_NOT_FOUND");
    }
}

#[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
struct Lookup {
    tenant: String,
    key: String,
    note: Option<String>,
    exact: Option<bool>,
    page: Option<u32>,
    tags: Vec<String>,
}

#[route(auth = none, get = "/{tenant}/{key}/value")]
fn look_up(input: Lookup) -> Result<Lookup, _> {
    Ok(input)
}

#[tokio::test]
async fn paths_and_queries_are_read_as_clients_write_them() {
    let app = Router::new().nest("/{region}", mount(LookUpRoute));
    let cases = [
        ("007/value?", json!({ "key": "007", "tags": [] })),
        ("a%2Fb+c%2520/value", json!({ "key": "a/b+c%20" })),
        (
            "%E6%97%A5%E6%9C%AC/value?note=K%C3%A4se+%2B%20%26",
            json!({ "key": "日本", "note": "Käse + &" }),
        ),
        ("k/value?tags=a,b&&tags=&tags=true", json!({ "tags": ["a,b", "", "true"] })),
        ("k/value?tags=null&note=%22%5C%0A", json!({ "tags": ["null"], "note": "\"\\\n" })),
        ("k/value?note", json!({ "note": "" })),
        ("k/value?exact=True&page=007", json!({ "exact": true, "page": 7 })),
        ("k/value?exact=&page=&note=", json!({ "exact": null, "page": null, "note": "" })),
    ];
    for (rest, expected) in cases {
        let got = get(&app, &format!("/eu/v1/acme/{rest}")).await.json();
        assert_eq!(got["tenant"], "acme", "{got}");
        for (field, value) in expected.as_object().unwrap() {
            assert_eq!(got[field], *value, "{rest}");
        }
    }
}

#[tokio::test]
async fn a_path_may_start_with_parameters() {
    let app = mount(LookUpRoute);
    assert_eq!(
        post(&app, "lookUp", json!({ "tenant": "a", "key": "b", "tags": [] })).await.status,
        200
    );
    for path in
        ["/v1", "/v1/", "/v1/a", "/v1/a/", "/v1/a/b", "/v1/a/b/", "/v1/a/b/c", "/v1/a/b/value/d"]
    {
        assert_eq!(get(&app, path).await.json()["error"], "ROUTE_NOT_FOUND", "{path}");
    }
    assert_eq!(get(&app, "/v1/callspec.json").await.status, 200);
}

#[test]
fn mount_names_each_clash() {
    #[derive(serde::Deserialize, schemars::JsonSchema)]
    #[expect(dead_code)]
    pub struct Filter {
        project: Project,
        name: Option<String>,
    }

    macro_rules! routes {
        ($($name:ident($input:ty) $($option:ident = $value:literal),*;)*) => {
            $(#[route(auth = none, $($option = $value),*)]
            fn $name(_input: $input) -> Result<u8, _> { Ok(0) })*
        };
    }
    routes! {
        one(ProjectId) get = "/a/{id}";
        two(ProjectId) get = "/a/{id}";
        three(NewProject) delete = "/a/{name}";
        four(NewProject) post = "/one";
        five(NewProject) get = "/openapi.json";
        six(Filter) get = "/b";
        seven(Filter) put = "/b/{name}";
        eight(Filter) post = "/b/{project}/c";
        nine(u8) get = "/c";
        ten(u8) put = "/c", status = 204;
    }
    let spec = Spec::new("T", "1")
        .route(OneRoute)
        .route(TwoRoute)
        .route(ThreeRoute)
        .route(FourRoute)
        .route(FiveRoute);
    let spec =
        spec.route(SixRoute).route(SevenRoute).route(EightRoute).route(NineRoute).route(TenRoute);
    let problems = spec.mount("/v1", (), Options::default()).unwrap_err().to_string();
    let problems = problems.replace(concat!(module_path!(), "::"), "");
    for problem in [
        "`one` and `two` are both at `GET /a/{id}`",
        "`one` at `/a/{id}` and `three` at `/a/{name}` share a path",
        "`one` and `four` are both at `POST /one`",
        "`five` and the OpenAPI document are both at `/v1/openapi.json`",
        "`six`: `project` is nested, but a query holds only",
        "`seven`: it has no required field whose wire name is `name`",
        "`eight`: `project` is nested, but a path holds only",
        "`nine`: it is not a struct",
        "`ten`: `status = 204` has no body",
    ] {
        assert!(problems.contains(problem), "{problem} in {problems}");
    }
}

#[tokio::test]
async fn a_route_leaves_the_tools_of_its_group() {
    #[group(auth = none, mcp)]
    mod tools {
        #[callspec::route]
        pub fn offered() -> Result<(), _> {
            Ok(())
        }

        #[callspec::route(mcp = false)]
        pub fn withheld() -> Result<(), _> {
            Ok(())
        }
    }

    let app =
        Spec::new("T", "1").routes(tools::routes()).mount("/v1", (), Options::default()).unwrap();
    let listed =
        post(&app, "mcp", json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/list" })).await;
    assert!(listed.text.contains("offered") && !listed.text.contains("withheld"));
}
