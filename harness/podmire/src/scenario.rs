//! Scenario files: read, checked whole before any cluster starts, and expanded over the matrix.

mod cluster_keys;
pub mod condition;
mod expect;
pub mod library;
mod matrix;
mod parse;
pub mod reproduce;
pub mod schema;
mod source;
mod state;
pub mod step;

pub use cluster_keys::{ClusterKeys, Requires};
pub use matrix::{Case, Overrides, Shard, expand};
pub use parse::{Mistake, manifests, one_line, read};
pub use source::Source;
pub use state::State;

use podmire_agent::protocol::Resource;

use crate::cluster::Plan;
use crate::cluster::stack::Axis;
use step::Step;

/// A scenario that has been checked. All that it refers to has been read.
#[derive(Clone)]
pub struct Scenario {
    pub name: String,
    pub summary: String,
    pub tags: Vec<String>,
    pub source: Source,
    /// The values that it lists for each axis.
    pub axes: Vec<(Axis, Vec<&'static str>)>,
    /// Its cluster, but for the stack.
    pub plan: Plan,
    pub requires: Requires,
    pub images: Vec<Image>,
    /// What it expects the audit to find.
    pub leaks: Vec<Resource>,
    pub steps: Vec<Numbered>,
}

impl Scenario {
    pub fn has_tag(&self, tag: &str) -> bool {
        self.tags.iter().any(|own| own.eq_ignore_ascii_case(tag))
    }
}

/// An image for every node.
#[derive(Clone)]
pub enum Image {
    /// A file from `docker save`, or an OCI archive.
    Archive(std::path::PathBuf),
    /// One that the host's Docker engine has.
    Docker(String),
}

/// A step, and where it stands in its file.
#[derive(Clone)]
pub struct Numbered {
    /// From 1.
    pub number: usize,
    pub line: usize,
    /// The step on one line.
    pub text: String,
    pub step: Step,
}
