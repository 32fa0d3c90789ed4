callspec::define_errors! {
    #[serde(into = "String")] // <-
    pub enum CartError {
        TooMany { limit: u32 },
    }
}

fn main() {}

// fix: #[serde(into = "String")] =>
