callspec::define_errors! {
    #[error(status = StatusCode::CONFLICT)] // <-
    pub struct Taken;
}

fn main() {}

// fix: StatusCode::CONFLICT => 409
