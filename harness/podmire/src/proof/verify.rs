//! What the counts of a broken and a fixed side allow one to say.

use serde::Serialize;

use super::fisher::{self, SIGNIFICANT};
use super::{Side, Summary, Tally};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Conclusion {
    Fixed,
    NotFixed,
    NotReproduced,
    Inconclusive,
}

impl Conclusion {
    fn words(self) -> &'static str {
        match self {
            Self::Fixed => "fixed",
            Self::NotFixed => "not fixed",
            Self::NotReproduced => "not reproduced",
            Self::Inconclusive => "inconclusive",
        }
    }
}

fn conclude(broken: &Tally, fixed: &Tally) -> (Conclusion, String) {
    if broken.counted() == 0 || fixed.counted() == 0 {
        let why = "No run of one side passed or failed, so there is nothing to compare.";
        (Conclusion::Inconclusive, why.to_owned())
    } else if broken.failed == 0 {
        let why = "The broken side never failed, so these runs say nothing of a fix.";
        (Conclusion::NotReproduced, why.to_owned())
    } else if fixed.failed > 0 {
        let same = fixed
            .failures
            .keys()
            .any(|place| broken.failures.contains_key(place));
        let place = if same { "the same" } else { "another" };
        (
            Conclusion::NotFixed,
            format!("The fixed side fails too, at {place} step."),
        )
    } else if fisher::p_value(broken, fixed) <= SIGNIFICANT {
        let why = "Only the broken side fails, and chance is an unlikely reason.";
        (Conclusion::Fixed, why.to_owned())
    } else {
        let enough = (3..).find(|runs| {
            let failed = runs * broken.failed / broken.counted();
            let tally = |failed: usize| Tally {
                failed,
                passed: runs - failed,
                ..Tally::default()
            };
            fisher::p_value(&tally(failed), &tally(0)) <= SIGNIFICANT
        });
        let why = format!(
            "Only the broken side fails, but chance could be the reason. At this rate it takes {} counted runs of each.",
            enough.unwrap_or_default()
        );
        (Conclusion::Inconclusive, why)
    }
}

/// `verify.json`.
#[derive(Serialize)]
pub struct Verification {
    schema: u32,
    scenario: String,
    pub conclusion: Conclusion,
    reason: String,
    p_value: f64,
    broken: Side,
    fixed: Side,
}

impl Verification {
    pub fn of(scenario: &str, broken: Side, fixed: Side) -> Self {
        let (conclusion, reason) = conclude(&broken.tally, &fixed.tally);
        Self {
            schema: 1,
            scenario: scenario.to_owned(),
            conclusion,
            reason,
            p_value: fisher::p_value(&broken.tally, &fixed.tally),
            broken,
            fixed,
        }
    }

    pub fn summary(&self) -> Summary<'_> {
        Summary {
            headline: format!("{}: {}", self.scenario, self.conclusion.words()),
            sides: vec![&self.broken, &self.fixed],
            sentences: vec![self.reason.clone(), fisher::sentence(self.p_value)],
        }
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;
    use crate::outcome::{Outcome, Verdict};

    /// A run for each letter: `f`ail, `p`ass, `i`nconclusive, `s`kipped.
    fn tally(runs: &str) -> Tally {
        let mut tally = Tally::default();
        for letter in runs.chars() {
            let verdicts = [
                Verdict::Fail,
                Verdict::Pass,
                Verdict::Inconclusive,
                Verdict::Skipped,
            ];
            let verdict = verdicts
                .into_iter()
                .find(|v| v.name().starts_with(letter))
                .unwrap();
            tally.add(&Outcome {
                verdict,
                ..Outcome::default()
            });
        }
        tally
    }

    #[rstest]
    #[case("ffff", "pppp", Conclusion::Fixed)]
    #[case("fff", "ppp", Conclusion::Fixed)]
    #[case("fffi", "pppi", Conclusion::Fixed)]
    #[case("ff", "pp", Conclusion::Inconclusive)]
    #[case("fppp", "pppp", Conclusion::Inconclusive)]
    #[case("ffff", "ffff", Conclusion::NotFixed)]
    #[case("ffffffffff", "pppppppppf", Conclusion::NotFixed)]
    #[case("pppp", "pppp", Conclusion::NotReproduced)]
    #[case("pppp", "ffff", Conclusion::NotReproduced)]
    #[case::trouble_is_not_the_bug("iiii", "pppp", Conclusion::Inconclusive)]
    #[case::nor_does_it_add_to_it("fiii", "pppp", Conclusion::Inconclusive)]
    #[case::nor_is_it_the_fix("ffff", "ssss", Conclusion::Inconclusive)]
    fn counts_lead_to(#[case] broken: &str, #[case] fixed: &str, #[case] conclusion: Conclusion) {
        assert_eq!(conclude(&tally(broken), &tally(fixed)).0, conclusion);
    }

    #[test]
    fn too_few_runs_are_told_how_many_it_takes() {
        assert!(conclude(&tally("f"), &tally("p")).1.contains("takes 3 "));
        assert!(conclude(&tally("fp"), &tally("pp")).1.contains("takes 8 "));
    }
}
