//! Scenarios in Rust. Each value here is a step's keys, so it is checked and run by the same code.

mod cluster;
mod expect;
mod fault;

pub use cluster::{Cluster, ClusterBuilder};
pub use expect::Expect;
pub use fault::{Fault, Injected};

pub use crate::scenario::State;

/// A duration as a scenario writes it.
fn written(duration: std::time::Duration) -> String {
    humantime::format_duration(duration).to_string()
}
