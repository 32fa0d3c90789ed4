use axum::response::{IntoResponse, Response};
use callspec::route;

#[derive(Debug, thiserror::Error, callspec::Errors)] // <-
pub enum IssueError {
    #[error("over the quota")]
    #[callspec(status = 402)]
    OverQuota,
}

impl IntoResponse for IssueError {
    fn into_response(self) -> Response {
        self.to_string().into_response()
    }
}

#[route(auth = none, errors(IssueError))]
async fn open() -> Result<(), _> {
    Ok(())
}

fn main() {
    let spec = callspec::Spec::new("Shop", "1").route(OpenRoute);
    _ = spec.mount("/v1", (), Default::default()).unwrap();
}

// fix: pub enum => #[callspec(into_response = false)] pub enum
