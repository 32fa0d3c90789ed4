//! Declaring errors, and the messages of the compiler.

mod compile_fail;
mod declared;
mod derived;
mod hygiene;
mod unions;
