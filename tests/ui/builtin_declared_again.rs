use callspec::define_errors;

define_errors! {
    pub enum LookupError {
        Expired,
        NotFound, // <-
    }
}

fn main() {}

// fix: NotFound, => #[error(code = "NO_ENTRY")] NotFound,
