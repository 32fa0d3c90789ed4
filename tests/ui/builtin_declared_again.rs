use callspec::define_errors;

define_errors! {
    pub enum LookupError {
        Expired,
        NotFound, // <-
    }
}

fn main() {}
