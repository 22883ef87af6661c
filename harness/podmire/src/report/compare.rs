//! What has changed since an earlier run. Cases are matched by scenario and stack.

use serde::{Deserialize, Serialize};

use super::series::{count, grouped};
use super::{Report, terminal};
use crate::outcome::{Outcome, Verdict};

/// A recovery is slower when its median has grown by both this factor and this many seconds.
/// The kubelet retries every 10 to 15 s, so where a heal falls in that cycle must not count.
const SLOWER: (f64, f64) = (1.5, 15.0);

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Comparison {
    pub new_failures: Vec<String>,
    pub fixed: Vec<String>,
    pub slower: Vec<Slower>,
    /// Cases that passed or failed then, and did neither now.
    pub no_longer_judged: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Slower {
    pub case: String,
    pub before_s: f64,
    pub now_s: f64,
}

fn median_recovery(cases: &[&Outcome]) -> Option<f64> {
    let mut times: Vec<f64> = cases
        .iter()
        .filter_map(|case| case.detail.recovery_s)
        .collect();
    times.sort_by(f64::total_cmp);
    Some((times.get(times.len() / 2)? + times[(times.len() - 1) / 2]) / 2.0)
}

/// Whether any run failed; None if none was judged.
fn fails(cases: &[&Outcome]) -> Option<bool> {
    let failed = count(cases, Verdict::Fail);
    (failed + count(cases, Verdict::Pass) > 0).then_some(failed > 0)
}

fn like<'a>(report: &'a Report, case: &Outcome) -> Vec<&'a Outcome> {
    let same = |other: &&Outcome| other.scenario == case.scenario && other.cluster == case.cluster;
    report.cases.iter().filter(same).collect()
}

impl Comparison {
    pub fn of(earlier: &Report, report: &Report) -> Self {
        let mut changes = Self::default();
        for now in grouped(&report.cases, |case| (&case.scenario, &case.cluster)) {
            let (case, before) = (terminal::title(now[0]), like(earlier, now[0]));
            match (fails(&before), fails(&now)) {
                (None | Some(false), Some(true)) => changes.new_failures.push(case.clone()),
                (Some(true), Some(false)) => changes.fixed.push(case.clone()),
                _ => {}
            }
            if let Some((before_s, now_s)) = median_recovery(&before).zip(median_recovery(&now))
                && now_s >= (before_s * SLOWER.0).max(before_s + SLOWER.1)
            {
                changes.slower.push(Slower {
                    case,
                    before_s,
                    now_s,
                });
            }
        }
        for before in grouped(&earlier.cases, |case| (&case.scenario, &case.cluster)) {
            if fails(&before).is_some() && fails(&like(report, before[0])).is_none() {
                changes.no_longer_judged.push(terminal::title(before[0]));
            }
        }
        changes
    }

    pub fn lines(&self) -> Vec<String> {
        let each = |what: &str, cases: &[String]| -> Vec<String> {
            cases.iter().map(|case| format!("{what}: {case}")).collect()
        };
        let slower = self.slower.iter().map(
            |Slower {
                 case,
                 before_s,
                 now_s,
             }| {
                format!("slower recovery: {case}, from {before_s:.1}s to {now_s:.1}s")
            },
        );
        let mut lines = [
            each("new failure", &self.new_failures),
            each("fixed", &self.fixed),
            slower.collect(),
            each("no longer judged", &self.no_longer_judged),
        ]
        .concat();
        lines.extend(lines.is_empty().then(|| "nothing has changed".to_owned()));
        lines
    }
}
