//! The explorer: Scalar's script in a page of our own, which needs no other origin.
//!
//! The [`page`] loads OpenAPI and the [`facts`] that OpenAPI lacks, and its scripts in `assets` adapt
//! the one by the other. A [`Site`] serves these files or writes them to a folder.

mod example;
mod facts;
mod page;
mod settings;

use std::path::Path;
use std::sync::{Arc, OnceLock};
use std::{fs, io};

use axum::Router;
use axum::middleware::map_response;
use axum::response::Response;
use bytes::Bytes;
use http::HeaderValue;
use http::header::CONTENT_SECURITY_POLICY;

use crate::api::Problems;
use crate::documents::{CALLSPEC, Documents, OPENAPI};
use crate::http::file::{File, get_file};
use crate::http::response::JSON;
use crate::pipeline::Settings;
use page::Places;
pub use settings::Explorer;

/// The route under which all of its requests are logged.
const NAME: &str = "docs";

const HTML: HeaderValue = HeaderValue::from_static("text/html; charset=utf-8");
const SCRIPT: HeaderValue = HeaderValue::from_static("text/javascript; charset=utf-8");
const STYLE: HeaderValue = HeaderValue::from_static("text/css; charset=utf-8");

static SCALAR: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/scalar.js"));

type Asset = (&'static str, HeaderValue, fn(&Site) -> Bytes);

/// The files beside the page. Each is made only when somebody asks for it.
fn assets() -> [Asset; 8] {
    [
        ("scalar.js", SCRIPT, |_| SCALAR.into()),
        ("explorer.js", SCRIPT, |_| include_str!("assets/explorer.js").into()),
        ("guide.js", SCRIPT, |_| include_str!("assets/guide.js").into()),
        ("present.js", SCRIPT, |_| include_str!("assets/present.js").into()),
        ("tidy.js", SCRIPT, |_| include_str!("assets/tidy.js").into()),
        ("explorer.css", STYLE, |_| include_str!("assets/explorer.css").into()),
        ("custom.css", STYLE, |site| site.explorer.css.clone().into()),
        ("facts.json", JSON, |site| facts::json(&site.documents, site.mcp.as_deref()).into()),
    ]
}

/// The explorer of one API.
pub(crate) struct Site {
    pub(crate) documents: Arc<Documents>,
    pub(crate) explorer: Explorer,
    /// The path of the MCP endpoint under the base, if there is one.
    pub(crate) mcp: Option<String>,
}

impl Site {
    pub(crate) fn router(self, settings: &Arc<Settings>) -> Router {
        let site = Arc::new(self);
        let Self { documents, explorer, .. } = &*site;
        let path = format!("{}/{}", documents.api.base, explorer.path);
        // The page's own copy of its policy cannot say who may frame it.
        let policy = format!("{}; frame-ancestors 'self'", page::security_policy(explorer, None));
        let policy = HeaderValue::try_from(policy).expect("origins are plain ASCII");
        let secure = map_response(move |mut response: Response| {
            response.headers_mut().insert(CONTENT_SECURITY_POLICY, policy.clone());
            async { response }
        });

        let mut router = Router::new();
        // Links are relative, so they hold under any nesting or proxy. A final slash moves their start.
        let last = explorer.path.rsplit('/').next().unwrap_or_default();
        for (end, assets) in [("", last), ("/", ".")] {
            let up = format!("{assets}{}", "/..".repeat(explorer.path.split('/').count()));
            let places = Places { assets, documents: &up, server: None };
            let page =
                File::new(HTML, vec![page::html(&documents.api.info, explorer, &places).into()]);
            let serve = get_file(NAME, settings, move |_| page.clone());
            router = router.route(&format!("{path}{end}"), serve.layer(secure.clone()));
        }
        for (name, media_type, content) in assets() {
            let (site, made) = (Arc::clone(&site), OnceLock::new());
            let serve = get_file(NAME, settings, move |_| {
                made.get_or_init(|| File::new(media_type.clone(), vec![content(&site)])).clone()
            });
            router = router.route(&format!("{path}/{name}"), serve);
        }
        router
    }

    /// The origin and the base path of an API's URL.
    pub(crate) fn split_url<'a>(url: &'a str, problems: &mut Problems) -> (&'a str, &'a str) {
        let Some(origin) = settings::origin(url) else {
            problems.0.push(format!(
                "`export_explorer` was given {url:?}: give it a URL such as \"https://api.example.com/v1\""
            ));
            return ("", "");
        };
        url.split_at(origin.len())
    }

    /// `server` is the origin of the API.
    pub(crate) fn export(&self, server: &str, folder: &Path) -> io::Result<()> {
        let Self { documents, explorer, .. } = self;
        let places = Places { assets: ".", documents: ".", server: Some(server) };
        let texts = [
            ("index.html", page::html(&documents.api.info, explorer, &places).into()),
            (CALLSPEC, documents.callspec().into()),
            (OPENAPI, documents.openapi_under(server).into()),
        ];
        let assets = assets().map(|(name, _, content)| (name, content(self)));
        fs::create_dir_all(folder)?;
        assets
            .into_iter()
            .chain(texts)
            .try_for_each(|(name, bytes)| fs::write(folder.join(name), bytes))
    }
}
