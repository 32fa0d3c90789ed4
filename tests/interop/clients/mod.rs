//! The clients beside each other, and behind nginx.

mod both_clients;
mod proxy;
mod random_replies;
