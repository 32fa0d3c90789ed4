//! Each section prints one or more tables.

pub mod builds;
pub mod features;
pub mod growth;
pub mod in_process;
pub mod loopback;
pub mod surfaces;
