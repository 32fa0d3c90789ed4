use callspec::route;

#[derive(Debug, thiserror::Error)]
pub enum IssueError {
    #[error("over the quota")]
    OverQuota,
}

#[route(auth = none, errors(IssueError))] // <-
async fn open() -> Result<(), _> {
    Err(IssueError::OverQuota)?
}

fn main() {
    let spec = callspec::Spec::new("Shop", "1").route(OpenRoute);
    _ = spec.mount("/v1", (), Default::default()).unwrap();
}

// fix: thiserror::Error => thiserror::Error, callspec::Errors
// fix: OverQuota, => #[callspec(status = 402)] OverQuota,
