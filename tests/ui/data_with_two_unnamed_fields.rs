use callspec::define_errors;

define_errors! {
    pub struct Short(u32, u32); // <-
}

fn main() {}
