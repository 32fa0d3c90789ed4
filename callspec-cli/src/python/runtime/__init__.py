"""The fixed part of every Python client. `../runtime.rs` joins these modules."""
