//! The repetitions of a case, and how often they disagree.

use serde::{Deserialize, Serialize};

use super::terminal;
use crate::outcome::{Outcome, Verdict};

/// Cases in groups that have the same key, in the order in which they first appear.
pub fn grouped<'a, K: PartialEq>(
    cases: &'a [Outcome],
    key: impl Fn(&'a Outcome) -> K,
) -> Vec<Vec<&'a Outcome>> {
    let mut groups: Vec<Vec<&Outcome>> = Vec::new();
    for case in cases {
        match groups.iter_mut().rfind(|group| key(group[0]) == key(case)) {
            Some(group) => group.push(case),
            None => groups.push(vec![case]),
        }
    }
    groups
}

pub fn count(cases: &[&Outcome], verdict: Verdict) -> usize {
    cases.iter().filter(|case| case.verdict == verdict).count()
}

/// A case that was run more than once.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Flake {
    pub case: String,
    pub runs: usize,
    pub failed: usize,
    pub inconclusive: usize,
    /// The share of runs that did not pass, if some did. A case that never passes is no flake.
    pub flake_rate: f64,
}

impl std::fmt::Display for Flake {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self {
            case,
            runs,
            failed,
            inconclusive,
            ..
        } = self;
        let percent = self.flake_rate * 100.0;
        write!(
            f,
            "{case}: flake rate {percent:.0}%, with {failed} failed and {inconclusive} inconclusive of {runs} runs"
        )
    }
}

/// Each repeated case, the flakiest first.
pub fn flakes(cases: &[Outcome]) -> Vec<Flake> {
    let groups = grouped(cases, |case| (&case.scenario, &case.cluster, case.series()));
    let mut flakes: Vec<Flake> = Vec::new();
    for group in groups {
        let [passed, failed, inconclusive] = [Verdict::Pass, Verdict::Fail, Verdict::Inconclusive]
            .map(|verdict| count(&group, verdict));
        let runs = passed + failed + inconclusive;
        flakes.extend((runs > 1).then(|| Flake {
            case: terminal::title(group[0]),
            runs,
            failed,
            inconclusive,
            flake_rate: if passed == 0 {
                0.0
            } else {
                (runs - passed) as f64 / runs as f64
            },
        }));
    }
    flakes.sort_by(|a, b| b.flake_rate.total_cmp(&a.flake_rate));
    flakes
}

/// The flaky cases, and a word on the rest.
pub fn lines(flakes: &[Flake]) -> Vec<String> {
    let flaky = flakes.iter().filter(|flake| flake.flake_rate > 0.0);
    let mut lines: Vec<String> = flaky.map(Flake::to_string).collect();
    let steady = flakes.len() - lines.len();
    lines.extend((steady > 0).then(|| {
        format!(
            "flake rate 0% for {steady} of {} repeated cases",
            flakes.len()
        )
    }));
    lines
}
