//! The macros of `callspec`.
