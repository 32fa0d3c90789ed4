//! The clients beside each other, and behind nginx.

mod apart;
mod both_clients;
mod https;
mod next_calls;
mod proxy;
mod random_replies;
mod transfers;
mod uploaders;
