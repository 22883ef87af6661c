//! `junit.xml`. An inconclusive case is an error, which CI systems tell from a failure.

use std::time::Duration;

use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use super::Report;
use crate::diagnosis::printable;
use crate::outcome::{Outcome, Verdict};

/// XML has no way to write control characters.
fn text(raw: &str) -> String {
    printable(raw).into_owned()
}

/// A merged run's missing shard must not look green here either.
fn gap(what: &str) -> TestCase {
    let mut status = TestCaseStatus::non_success(NonSuccessKind::Error);
    status.set_message(text(what));
    let mut case = TestCase::new("the run is complete", status);
    case.set_classname("podmire");
    case
}

fn case(outcome: &Outcome) -> TestCase {
    let mut status = match outcome.verdict {
        Verdict::Pass => TestCaseStatus::success(),
        Verdict::Fail => TestCaseStatus::non_success(NonSuccessKind::Failure),
        Verdict::Inconclusive => TestCaseStatus::non_success(NonSuccessKind::Error),
        Verdict::Skipped => TestCaseStatus::skipped(),
    };
    if let Some(reason) = outcome.reason.as_deref().map(text) {
        status
            .set_message(reason.lines().next().unwrap_or_default())
            .set_description(&*reason);
    }
    let round = if outcome.detail.round > 1 {
        format!(" #{}", outcome.detail.round)
    } else {
        String::new()
    };
    let mut case = TestCase::new(format!("{}{round}", text(&outcome.scenario)), status);
    // Dots in a class name would be shown as packages.
    case.set_classname(format!(
        "podmire.{}",
        text(&outcome.cluster.to_string()).replace('.', "_")
    ));
    if !outcome.detail.warnings.is_empty() {
        case.set_system_err(text(&format!(
            "warning: {}",
            outcome.detail.warnings.join("\nwarning: ")
        )));
    }
    case.set_time(Duration::try_from_secs_f64(outcome.duration_s).unwrap_or_default());
    case.add_properties(
        outcome
            .evidence
            .iter()
            .map(|evidence| ("evidence".to_owned(), text(evidence))),
    );
    case
}

pub fn render(report: &Report) -> anyhow::Result<String> {
    let mut suite = TestSuite::new("podmire");
    suite.add_test_cases(report.cases.iter().map(case));
    suite.add_test_cases(report.gaps.iter().map(|what| gap(what)));
    let mut junit = quick_junit::Report::new("podmire");
    junit
        .set_time(Duration::try_from_secs_f64(report.duration_s).unwrap_or_default())
        .add_test_suite(suite);
    Ok(junit.to_string()?)
}
