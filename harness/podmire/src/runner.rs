//! Running cases: scheduling them, taking their steps, collecting evidence and auditing.

mod audit;
mod case;
mod command;
mod diagnose;
pub mod evidence;
mod expect;
mod explain;
mod host_tools;
mod look;
pub mod outcome;
mod probe;
mod schedule;
mod select;
mod session;
mod timeline;
mod versions;

pub use outcome::{Outcome, Verdict};
pub use schedule::{Options, Progress, default_jobs, fetch, run};
pub use session::Session;
