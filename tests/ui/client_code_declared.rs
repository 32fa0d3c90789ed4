use callspec::define_errors;

define_errors! {
    #[error(status = 502, code = "NETWORK_ERROR")] // <-
    pub struct Offline;
}

fn main() {}

// fix: NETWORK_ERROR => OFFLINE
