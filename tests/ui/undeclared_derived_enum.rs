use callspec::route;

#[derive(Debug, thiserror::Error, callspec::Errors)]
pub enum IssueError {
    #[error("over the quota")]
    #[callspec(status = 402)]
    OverQuota,
}

fn store() -> Result<(), IssueError> {
    Ok(())
}

#[route(auth = none)]
async fn open() -> Result<(), _> {
    Ok(store()?) // <-
}

fn main() {
    let spec = callspec::Spec::new("Shop", "1").route(OpenRoute);
    _ = spec.mount("/v1", (), Default::default()).unwrap();
}

// fix: auth = none => auth = none, errors(IssueError)
