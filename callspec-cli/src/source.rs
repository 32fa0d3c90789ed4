//! Finding and fetching a `callspec.json`.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context as _, Result, anyhow, bail, ensure};
use callspec::document::Document;
use reqwest::blocking::Client;
use reqwest::header::{HeaderMap, HeaderName, HeaderValue, LOCATION};
use reqwest::redirect::Policy;
use reqwest::{StatusCode, Url};

use crate::contract::Contract;

const FILE_NAME: &str = "callspec.json";
const MAX_MEBIBYTES: u64 = 256;
const TIMEOUT: Duration = Duration::from_secs(30);

/// Loads contracts from files, folders and URLs.
#[derive(Debug)]
pub struct Loader {
    headers: HeaderMap,
}

impl Loader {
    /// Takes headers as they are written on the command line.
    pub fn new(headers: &[String]) -> Result<Self> {
        let headers = headers.iter().map(|line| {
            // The message leaves the line out, as it is likely to hold a token.
            parse_header(line).context("--header must have the form \"Name: value\"")
        });
        Ok(Self { headers: headers.collect::<Result<_>>()? })
    }

    pub fn load(&self, source: &str) -> Result<Contract> {
        let (name, bytes) = if is_url(source) {
            let url = document_url(source)?;
            (without_secrets(&url), self.fetch(url))
        } else {
            let path = document_path(source);
            let file = File::open(&path).map_err(|error| match source.split_once(':') {
                Some((_, port)) if port.starts_with(|c: char| c.is_ascii_digit()) => {
                    anyhow!("{error}; a URL begins with http:// or https://")
                }
                _ => error.into(),
            });
            (path.display().to_string(), file.and_then(read_capped))
        };
        bytes
            .and_then(|bytes| Contract::new(&Document::from_slice(&bytes)?))
            .with_context(|| format!("cannot read {name}"))
    }

    fn fetch(&self, url: Url) -> Result<Vec<u8>> {
        // The headers were meant for this origin, and any of them may be a secret.
        let origin = (!self.headers.is_empty()).then(|| url.origin());
        let redirects = Policy::custom(move |attempt| match &origin {
            Some(origin) if attempt.url().origin() != *origin => attempt.stop(),
            _ => Policy::default().redirect(attempt),
        });
        let client = Client::builder().redirect(redirects).build()?;
        let request = client.get(url).headers(self.headers.clone());
        let response = request.timeout(TIMEOUT).send();
        let response = response.map_err(reqwest::Error::without_url)?;
        match response.status() {
            status if status.is_success() => read_capped(response),
            status @ (StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN) => bail!(
                "the server answered {status}; give credentials with \
                 --header \"Authorization: Bearer <token>\""
            ),
            status if response.headers().contains_key(LOCATION) => {
                bail!("the server answered {status}, and --header is not sent to another origin")
            }
            status => bail!("the server answered {status}"),
        }
    }
}

/// Whether `path` is the very file that `source` names.
pub fn is_at(source: &str, path: &Path) -> bool {
    let both = [&document_path(source), path].map(fs::canonicalize);
    matches!(both, [Ok(source), Ok(path)] if source == path)
}

fn parse_header(line: &str) -> Option<(HeaderName, HeaderValue)> {
    let (name, value) = line.split_once(':')?;
    Some((name.trim().parse().ok()?, value.trim().parse().ok()?))
}

fn is_url(source: &str) -> bool {
    source.split_once("://").is_some_and(|(scheme, _)| {
        scheme.eq_ignore_ascii_case("http") || scheme.eq_ignore_ascii_case("https")
    })
}

fn document_path(source: &str) -> PathBuf {
    let path = PathBuf::from(source);
    if path.is_dir() { path.join(FILE_NAME) } else { path }
}

fn document_url(source: &str) -> Result<Url> {
    let mut url = Url::parse(source).context("the source is not a valid URL")?;
    if !url.path().ends_with(".json") {
        url.set_path(&format!("{}/{FILE_NAME}", url.path().trim_end_matches('/')));
    }
    Ok(url)
}

/// Messages end up in CI logs, where a password or a signed query does not belong.
fn without_secrets(url: &Url) -> String {
    format!("{}{}", url.origin().ascii_serialization(), url.path())
}

fn read_capped(reader: impl Read) -> Result<Vec<u8>> {
    let limit = MAX_MEBIBYTES << 20;
    let mut bytes = Vec::new();
    let length = reader.take(limit + 1).read_to_end(&mut bytes)?;
    ensure!(length as u64 <= limit, "it is over {MAX_MEBIBYTES} MiB");
    Ok(bytes)
}
