use callspec::route;

#[derive(Debug, thiserror::Error)]
pub enum IssueError {
    #[error("over the quota")]
    OverQuota,
}

#[route(auth = none)]
async fn open() -> Result<(), IssueError> { // <-
    Err(IssueError::OverQuota)?
}

fn main() {
    let spec = callspec::Spec::new("Shop", "1").route(OpenRoute);
    _ = spec.mount("/v1", (), Default::default()).unwrap();
}

// fix: (), IssueError> => (), _>
// fix: auth = none => auth = none, errors(IssueError)
// fix: thiserror::Error => thiserror::Error, callspec::Errors
// fix: OverQuota, => #[callspec(status = 402)] OverQuota,
