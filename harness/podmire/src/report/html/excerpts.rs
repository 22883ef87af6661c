//! Findings, and the lines around their evidence, so that the page needs no other file.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::{Value, json};

use crate::diagnosis::{Evidence, redact};
use crate::outcome::Outcome;

/// How many lines are shown before and after a quoted one.
const CONTEXT: u64 = 3;

/// The lines of one file that findings quote, and their neighbours if the file is there.
fn lines(quotes: &[&Evidence], file: Option<&Path>) -> BTreeMap<u64, String> {
    let text = file
        .and_then(|file| std::fs::read(file).ok())
        .unwrap_or_default();
    let is_near = |number: u64| {
        quotes
            .iter()
            .any(|quote| quote.line.abs_diff(number) <= CONTEXT)
    };
    let mut lines: BTreeMap<u64, String> = quotes
        .iter()
        .map(|quote| (quote.line, quote.text.clone()))
        .collect();
    let text = String::from_utf8_lossy(&text);
    let near = (1..)
        .zip(text.lines())
        .filter(|(number, _)| is_near(*number));
    lines.extend(near.map(|(number, line)| (number, format!("{:.2000}", redact(line)))));
    lines
}

/// A case's findings, whose quotes name their anchors; and the excerpts that have those anchors.
pub fn of(case: usize, outcome: &Outcome, root: &Path) -> (Vec<Value>, Vec<Value>) {
    let findings = outcome
        .detail
        .diagnosis
        .as_ref()
        .map_or(&[][..], |diagnosis| &diagnosis.findings);
    let mut sources: BTreeMap<&str, Vec<&Evidence>> = BTreeMap::new();
    for quote in findings.iter().flat_map(|finding| &finding.evidence) {
        sources.entry(&quote.source).or_default().push(quote);
    }
    let anchor = |source: &str, line: u64| {
        let file = sources
            .keys()
            .position(|known| *known == source)
            .unwrap_or_default();
        format!("line-{case}-{file}-{line}")
    };
    let findings = findings.iter().map(|finding| {
        let quotes = finding.evidence.iter().map(|Evidence { source, line, text, .. }| {
            json!({"source": source, "line": line, "text": text, "anchor": anchor(source, *line)})
        });
        let mut shown = json!(finding);
        shown["evidence"] = quotes.collect();
        shown
    });
    let excerpts = sources.iter().map(|(source, quotes)| {
        let path = outcome
            .evidence
            .as_ref()
            .map(|folder| format!("{folder}/{source}"));
        let file = path
            .as_ref()
            .and_then(|path| crate::report::inside(root, path));
        let lines = lines(quotes, file.as_deref());
        let each = lines.iter().map(|(number, text)| {
            json!({
                "number": number,
                "text": text,
                "anchor": anchor(source, *number),
                "quoted": quotes.iter().any(|quote| quote.line == *number),
                "gap": !lines.contains_key(&number.wrapping_sub(1)),
            })
        });
        let link = path
            .as_deref()
            .filter(|_| file.is_some())
            .and_then(super::link);
        json!({"source": source, "link": link, "lines": each.collect::<Vec<Value>>()})
    });
    (findings.collect(), excerpts.collect())
}
