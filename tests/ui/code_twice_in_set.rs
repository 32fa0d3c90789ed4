use callspec::define_errors;

define_errors! {
    pub enum CartError {
        Empty,
        #[error(code = "EMPTY")] // <-
        NoItems,
    }
}

fn main() {}

// fix: "EMPTY" => "NO_ITEMS"
