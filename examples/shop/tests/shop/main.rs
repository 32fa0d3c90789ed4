//! The shop as its users meet it: the real program, over real HTTP.

mod accounts;
mod catalogue;
mod hosting;
mod migration;
mod orders;
mod running;
