//! How cases are run, and who hears of it.

use std::path::PathBuf;

use tokio_util::sync::CancellationToken;

use crate::cluster::{host, memory};
use crate::outcome::Outcome;
use crate::scenario::Case;
use crate::trial::Faults;

/// The memory to have free for each case.
const MEMORY_PER_JOB: u64 = 800 << 20;
const JOBS_PER_CORE: usize = 4;

#[derive(Clone)]
pub struct Options {
    /// The folder for their evidence.
    pub out: PathBuf,
    pub jobs: usize,
    pub seed: u64,
    pub faults: Faults,
    /// Runs each case with no faults as well, and fails one that passes so.
    pub controls: bool,
    /// Counts a failure only if it can be the scenario's bug. Any other is inconclusive.
    pub only_the_bug: bool,
    /// Leaves each cluster as its last step left it, with no audit.
    pub keep: bool,
    /// Ends the cases that have not ended, as inconclusive.
    pub stop: CancellationToken,
}

impl Options {
    pub fn new(out: PathBuf) -> Self {
        Self {
            out,
            jobs: default_jobs(),
            seed: 0,
            faults: Faults::Proven,
            controls: false,
            only_the_bug: false,
            keep: false,
            stop: CancellationToken::new(),
        }
    }
}

/// Someone who follows a run.
pub trait Progress: Sync {
    fn doing(&self, _case: &Case, _what: &str) {}
    fn ended(&self, _outcome: &Outcome) {}
}

/// Nobody.
impl Progress for () {}

pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// As many as the cores, the free memory and inotify allow.
pub fn default_jobs() -> usize {
    let by_memory = usize::try_from(memory::available() / MEMORY_PER_JOB).unwrap_or(usize::MAX);
    // One more cluster than jobs is up, ahead of its turn.
    (cores() * JOBS_PER_CORE)
        .min(by_memory.min(host::clusters_by_inotify()).saturating_sub(1))
        .max(1)
}
