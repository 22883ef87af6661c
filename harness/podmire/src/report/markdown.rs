//! `summary.md`, for a pull request or a job's summary.

use std::fmt;

use super::{Report, terminal};
use crate::diagnosis::printable;
use crate::outcome::{Outcome, Verdict};

/// One line that shows as it is: no markup, HTML, link, mention or end of a cell.
pub fn text(raw: &str) -> String {
    let mut safe = String::new();
    for character in printable(raw).replace("://", ":\u{2060}//").chars() {
        match character {
            '<' => safe += "&lt;",
            '>' => safe += "&gt;",
            '&' => safe += "&amp;",
            '\n' | '\t' => safe.push(' '),
            // GitHub finds mentions and references after it has read the escapes.
            '@' | '#' => safe.extend(['\\', character, '\u{2060}']),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '$' => safe.extend(['\\', character]),
            _ => safe.push(character),
        }
    }
    safe
}

pub fn list(lines: impl IntoIterator<Item = String>) -> String {
    lines
        .into_iter()
        .map(|line| format!("- {}\n", text(&line)))
        .collect()
}

/// A table whose cells are all text.
pub struct Table<const N: usize>(String);

impl<const N: usize> Table<N> {
    pub fn new(heads: [&str; N]) -> Self {
        Self(format!(
            "| {} |\n|{}\n",
            heads.join(" | "),
            "---|".repeat(N)
        ))
    }

    pub fn row(&mut self, cells: [&str; N]) {
        self.0 += &format!("| {} |\n", cells.map(text).join(" | "));
    }
}

impl<const N: usize> fmt::Display for Table<N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

fn table<'a>(cases: impl Iterator<Item = &'a Outcome>) -> Table<5> {
    let mut table = Table::new(["case", "verdict", "time", "recovery", "causes, or why not"]);
    for case in cases {
        let causes: Vec<&str> = case.causes.iter().map(|cause| cause.id()).collect();
        let remark = if case.reason.is_some() {
            format!("{:.300}", case.gist())
        } else {
            causes.join(", ")
        };
        let recovery = case
            .detail
            .recovery_s
            .map(|seconds| format!("{seconds:.1}s"));
        let time = format!("{:.0}s", case.duration_s);
        table.row([
            &terminal::title(case),
            case.verdict.name(),
            &time,
            &recovery.unwrap_or_default(),
            &remark,
        ]);
    }
    table
}

pub fn render(report: &Report) -> String {
    let mut page = format!(
        "### podmire: {}\n\n{}\n",
        report.verdict().name(),
        report.counts()
    );
    let is_fine = |case: &&Outcome| matches!(case.verdict, Verdict::Pass | Verdict::Skipped);
    if !report.cases.iter().all(|case| is_fine(&case)) {
        page += &format!(
            "\n{}",
            table(report.cases.iter().filter(|case| !is_fine(case)))
        );
    }
    for (heading, lines) in report.remarks() {
        page += &format!("\n**{heading}**\n\n{}", list(lines));
    }
    if report.cases.iter().any(|case| is_fine(&case)) {
        let rest = table(report.cases.iter().filter(is_fine));
        page +=
            &format!("\n<details><summary>Passed and skipped</summary>\n\n{rest}\n</details>\n");
    }
    page
}
