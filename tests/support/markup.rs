//! A nested API whose every text is markup, which the explorer must show as it was written.

#![expect(clippy::doc_markdown, reason = "the doc comments are the test data")]

use axum::Router;
use callspec::{Auth, Authenticate, Explorer, Failure, Options, Spec, SpecError};
use callspec::{define_errors, fail, route};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

const TITLE: &str = "</title><script>ran = 1</script> \"R&amp;D\"";
const LOGO: &str =
    r#"data:image/svg+xml,<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>"#;

#[derive(Serialize, Deserialize, JsonSchema)]
struct Note {
    /// One of a Vec<Note>.
    #[schemars(example = &"<as sent>")]
    description: String,
}

define_errors! {
    /// It was <em>empty</em>.
    struct Blank;
    /// Its code shares a status, and must not be cut off.
    struct FarTooLongToFitOnTheLineOfAPhone;
}

struct Anyone;

impl Authenticate<()> for Anyone {
    async fn authenticate(
        _: &str,
        _: &axum::http::request::Parts,
        (): &(),
    ) -> Result<Option<Self>, Failure> {
        Ok(Some(Self))
    }
}

/// Echo <b>a note</b>
///
/// A comment can hold */, `Option<Note>`, **Markdown** and <script>ran = 2</script>.
///
/// ```text
/// if a <b {}
/// ```
///
/// So can it hold a lone ` and <img src="https://example.invalid/x" onerror="ran = 3">.
#[route(auth = none, errors(Blank, FarTooLongToFitOnTheLineOfAPhone), tags("<i>notes</i>"))]
fn echo(input: Note, _: Option<Auth<Anyone>>) -> Result<Note, _> {
    if input.description.is_empty() {
        fail!(Blank);
    }
    Ok(input)
}

/// The explorer is at `/tenants/{tenant}/v1/docs`.
pub fn router() -> Result<Router, SpecError> {
    let explorer = Explorer::default().logo(LOGO).dark_logo(LOGO.replace('9', "7"));
    let explorer = explorer.accent("#b45309").link("<b>Status</b>", "/status");
    let options = Options::default().explorer(explorer.css("#masthead { font-style: italic }"));
    let spec = Spec::new(TITLE, "1.0.0").description("An <u>introduction</u>.").route(EchoRoute);
    Ok(Router::new().nest("/tenants/{tenant}", spec.mount("/v1", (), options)?))
}
