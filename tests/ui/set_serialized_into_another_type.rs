callspec::define_errors! {
    #[serde(into = "String")] // <-
    #[derive(Clone)]
    pub enum CartError {
        TooMany { limit: u32 },
    }
}

impl From<CartError> for String {
    fn from(error: CartError) -> Self {
        error.to_string()
    }
}

fn main() {}

// fix: #[serde(into = "String")] =>
