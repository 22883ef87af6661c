//! A case's line and a run's summary. Colour follows the terminal and `NO_COLOR`.

use console::style;

use super::Report;
use crate::diagnosis::printable;
use crate::outcome::{Outcome, Verdict};

/// A case's name, with what sets its stack apart from the default.
pub fn title(outcome: &Outcome) -> String {
    let [name, stack] = [
        &outcome.scenario,
        &outcome.cluster.peculiarities().join(" "),
    ]
    .map(|text| printable(text).replace('\n', " "));
    if stack.is_empty() {
        name
    } else {
        format!("{name} [{stack}]")
    }
}

/// One line about a case.
pub fn line(outcome: &Outcome) -> String {
    let verdict = style(format!("{:>12}", outcome.verdict.name().to_uppercase())).bold();
    let verdict = match outcome.verdict {
        Verdict::Pass => verdict.green(),
        Verdict::Fail => verdict.red(),
        Verdict::Inconclusive => verdict.yellow(),
        Verdict::Skipped => verdict.dim(),
    };
    let mut facts: Vec<String> = outcome.causes.iter().map(ToString::to_string).collect();
    facts.extend(
        outcome
            .faults
            .iter()
            .map(|fault| format!("{} hit {}x", fault.id, fault.hits)),
    );
    facts.extend(
        outcome
            .detail
            .recovery_s
            .map(|seconds| format!("recovered in {seconds:.1}s")),
    );
    let control = outcome
        .detail
        .control
        .iter()
        .filter(|control| control.verdict == Verdict::Fail);
    facts.extend(control.map(|_| "fails with no faults".to_owned()));
    facts.extend(
        outcome
            .reason
            .clone()
            .filter(|_| outcome.verdict == Verdict::Skipped),
    );
    format!(
        "{verdict} {:>6.1}s  {}  {}",
        outcome.duration_s,
        title(outcome),
        style(printable(&facts.join(", "))).dim()
    )
}

/// Why each case did not pass, and the counts.
pub fn summary(report: &Report) -> String {
    let mut text = String::new();
    let mut reasons: Vec<(&str, Vec<String>)> = Vec::new();
    for case in report
        .cases
        .iter()
        .filter(|case| case.verdict != Verdict::Skipped)
    {
        // Cases that got no cluster all have the same reason.
        match (
            case.reason.as_deref(),
            reasons
                .iter()
                .position(|(known, _)| Some(*known) == case.reason.as_deref()),
        ) {
            (_, Some(at)) => reasons[at].1.push(title(case)),
            (Some(reason), None) => reasons.push((reason, vec![title(case)])),
            (None, None) => {}
        }
        text.extend(
            case.detail
                .kept
                .iter()
                .map(|directions| format!("\n{}: {directions}\n", title(case))),
        );
    }
    for (reason, mut titles) in reasons {
        titles.dedup();
        text += &format!(
            "\n{}: {}\n",
            style(titles.join(", ")).bold(),
            printable(reason)
        );
    }
    for (heading, lines) in report.remarks() {
        text += &format!(
            "\n{}\n  {}\n",
            style(heading).bold(),
            printable(&lines.join("\n  "))
        );
    }
    text + "\n" + &report.counts()
}
