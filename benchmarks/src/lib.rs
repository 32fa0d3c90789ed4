//! The workloads, the same API on each framework, and the means to compare them.

pub mod features;
pub mod measure;
pub mod peers;
pub mod sections;
pub mod varied;
pub mod workloads;
