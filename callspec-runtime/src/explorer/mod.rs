//! The explorer: Scalar's script in a page of our own, which needs no other origin.

mod page;
mod settings;

use std::sync::{Arc, LazyLock};

use axum::Router;
use axum::http::HeaderValue;
use axum::http::header::CONTENT_SECURITY_POLICY;
use axum::middleware::map_response;
use axum::response::Response;

use crate::api::Api;
use crate::http::documents::{File, get_file};
use crate::pipeline::Settings;
pub use settings::Explorer;

/// The route under which all of its requests are logged.
const NAME: &str = "docs";

const HTML: HeaderValue = HeaderValue::from_static("text/html; charset=utf-8");
const SCRIPT: HeaderValue = HeaderValue::from_static("text/javascript; charset=utf-8");
const STYLE: HeaderValue = HeaderValue::from_static("text/css; charset=utf-8");

/// Scalar is 5 MB, so it is copied and hashed only when somebody asks for it.
static ASSETS: [(&str, LazyLock<File>); 3] = [
    ("scalar.js", LazyLock::new(scalar)),
    ("explorer.js", LazyLock::new(|| File::new(SCRIPT, include_str!("explorer.js")))),
    ("explorer.css", LazyLock::new(|| File::new(STYLE, include_str!("explorer.css")))),
];

fn scalar() -> File {
    File::new(SCRIPT, scalar_api_reference::get_asset("scalar.js").expect("the script is embedded"))
}

pub(crate) fn router(api: &Api, explorer: &Explorer, settings: &Arc<Settings>) -> Router {
    let path = format!("{}/{NAME}", api.base);
    let mut router = Router::new();
    // Links are relative, so they hold under any nesting or proxy. A final slash moves their start.
    for (end, folder) in [("", "docs"), ("/", ".")] {
        let page = File::new(HTML, page::html(api, explorer, folder));
        let policy = page::security_policy(explorer);
        let secure = move |mut response: Response| {
            response.headers_mut().insert(CONTENT_SECURITY_POLICY, policy.clone());
            async { response }
        };
        let serve = get_file(NAME, settings, move |_| page.clone());
        router = router.route(&format!("{path}{end}"), serve.layer(map_response(secure)));
    }
    for (name, file) in &ASSETS {
        let serve = get_file(NAME, settings, move |_| File::clone(file));
        router = router.route(&format!("{path}/{name}"), serve);
    }
    router
}
