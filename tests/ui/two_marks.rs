use callspec::route;

#[derive(Debug, thiserror::Error, callspec::Errors)]
pub enum IssueError {
    #[error("no such issue")]
    #[callspec(not_found, status = 410)] // <-
    NoIssue,
}

#[route(auth = none, errors(IssueError))]
async fn open() -> Result<(), _> {
    Ok(())
}

fn main() {
    let spec = callspec::Spec::new("Shop", "1").route(OpenRoute);
    _ = spec.mount("/v1", (), Default::default()).unwrap();
}

// fix: , status = 410 =>
