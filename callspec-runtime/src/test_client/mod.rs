//! The client that calls a router in process.
