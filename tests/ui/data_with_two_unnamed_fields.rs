use callspec::define_errors;

define_errors! {
    pub struct Short(u32, u32); // <-
}

fn main() {}

// fix: (u32, u32); => { have: u32, need: u32 }
