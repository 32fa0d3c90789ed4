//! The `callspec` command.

fn main() {}
