use callspec::route;

callspec::define_errors! {
    pub enum IssueError {
        #[error("the disk failed")]
        Disk(#[from] std::io::Error), // <-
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

// fix: callspec::define_errors! { => use errors::*; mod errors { #[derive(Debug, thiserror::Error, callspec::Errors)]
// fix: Disk( => #[callspec(internal)] Disk(
