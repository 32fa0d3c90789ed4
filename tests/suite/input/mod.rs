//! What reaches a resolver, and what `mount` refuses.

mod generated;
mod mounting;
mod rules;
mod validation;
