use callspec::route;

#[derive(Debug, thiserror::Error, callspec::Errors)]
pub enum IssueError {
    #[error(transparent)]
    #[callspec(transparent)]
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

// fix: callspec(transparent) => callspec(internal)
