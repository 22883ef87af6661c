//! Running scenarios' cases, many at once, each as a [`crate::trial::Trial`].

mod case;
mod doubt;
mod options;
mod slots;

pub use options::{Options, Progress, default_jobs};
pub use slots::fetch;

use futures::FutureExt;

use crate::cluster;
use crate::outcome::Outcome;
use crate::scenario::Case;
use slots::Slots;

/// Runs the cases, the slowest first, and gives their outcomes in the cases' own order.
pub async fn run(cases: &[Case], options: &Options, progress: &dyn Progress) -> Vec<Outcome> {
    // What cannot be removed now does not stand in this run's way, and `podmire clean` reports it.
    let clean = cluster::blocking(|| cluster::state::clean(false));
    options.stop.run_until_cancelled(clean).await;
    let slots = Slots::new(options.jobs);
    let mut order: Vec<(usize, &Case)> = cases.iter().enumerate().collect();
    order.sort_by_key(|(_, case)| (case.round, std::cmp::Reverse(case.weight())));
    let each = order
        .iter()
        .map(|(at, case)| case::run(case, options, &slots, progress).map(|outcome| (*at, outcome)));
    let mut outcomes = futures::future::join_all(each).await;
    outcomes.sort_by_key(|(at, _)| *at);
    outcomes.into_iter().map(|(_, outcome)| outcome).collect()
}
