callspec::define_errors! {
    pub enum CartError {
        Empty,
        #[cfg(all())]
        #[error(code = "EMPTY")] // <-
        NoItems,
    }
}

fn main() {}

// fix: "EMPTY" => "NO_ITEMS"
