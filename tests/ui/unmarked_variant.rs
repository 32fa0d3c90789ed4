use callspec::route;

#[derive(Debug, thiserror::Error, callspec::Errors)]
pub enum IssueError {
    #[error("over the quota")]
    #[callspec(status = 402)]
    OverQuota,
    #[error(transparent)]
    Disk(#[from] std::io::Error), // <-
}

#[route(auth = none, errors(IssueError))]
async fn open() -> Result<(), _> {
    Ok(())
}

fn main() {
    let spec = callspec::Spec::new("Shop", "1").route(OpenRoute);
    _ = spec.mount("/v1", (), Default::default()).unwrap();
}

// fix: Disk( => #[callspec(internal)] Disk(
