use callspec::route;

callspec::define_errors! {
    pub struct OverQuota;
}

#[derive(Debug, thiserror::Error, callspec::Errors)]
pub enum IssueError {
    #[error("over the quota")]
    #[callspec(status = 402)]
    OverQuota,
}

#[route(auth = none, errors(OverQuota, IssueError))] // <-
async fn open() -> Result<(), _> {
    Ok(())
}

fn main() {
    let spec = callspec::Spec::new("Shop", "1").route(OpenRoute);
    _ = spec.mount("/v1", (), Default::default()).unwrap();
}

// fix: status = 402 => status = 402, code = "ISSUE_QUOTA"
