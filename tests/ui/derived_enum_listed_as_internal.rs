use callspec::route;

#[derive(Debug, thiserror::Error, callspec::Errors)]
pub enum IssueError {
    #[error("over the quota")]
    #[callspec(status = 402)]
    OverQuota,
}

#[route(auth = none, internal(IssueError))] // <-
async fn open() -> Result<(), _> {
    Err(IssueError::OverQuota)?
}

fn main() {
    let spec = callspec::Spec::new("Shop", "1").route(OpenRoute);
    _ = spec.mount("/v1", (), Default::default()).unwrap();
}

// fix: internal( => errors(
