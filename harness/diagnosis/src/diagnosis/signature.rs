//! The format of signatures. The built-in ones are in `data/signatures`.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::history::Mark;
use super::{Cause, Confidence};

/// In the order they are tried: the first signature to name a cause or noise wins.
const BUILT_IN: [&str; 13] = [
    include_str!("../../data/signatures/marks.yaml"),
    include_str!("../../data/signatures/kubelet.yaml"),
    include_str!("../../data/signatures/decoys.yaml"),
    include_str!("../../data/signatures/node.yaml"),
    include_str!("../../data/signatures/images.yaml"),
    include_str!("../../data/signatures/volumes.yaml"),
    include_str!("../../data/signatures/network.yaml"),
    include_str!("../../data/signatures/container.yaml"),
    include_str!("../../data/signatures/runtime.yaml"),
    include_str!("../../data/signatures/workload.yaml"),
    include_str!("../../data/signatures/cluster.yaml"),
    include_str!("../../data/signatures/noise.yaml"),
    include_str!("../../data/signatures/trouble.yaml"),
];

/// The matcher keeps one bit for each condition, and one for `unless`.
pub const MAX_CONDITIONS: usize = 7;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    /// Lists of phrases that signatures share, as `$name`.
    #[serde(default)]
    terms: BTreeMap<String, String>,
    signatures: Vec<Signature>,
}

/// A wording, and what it means: a `cause`, a `mark`, or `noise`.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Signature {
    pub id: String,
    /// Each condition must hold. A condition is a list of phrases, `a | b`, any of which will do.
    pub when: Vec<String>,
    /// Phrases that must be absent.
    #[serde(default)]
    pub unless: String,
    /// Phrases, letter for letter, of which the line must have one, its header included.
    #[serde(default)]
    pub from: String,
    pub cause: Option<Cause>,
    pub mark: Option<Mark>,
    #[serde(default)]
    pub noise: bool,
    #[serde(default = "high")]
    pub confidence: Confidence,
    /// What this wording adds to the cause's meaning.
    pub says: Option<String>,
    /// If it is logged at info level with no word of failure: the phrases, letter for letter,
    /// by which to find it in a large log. Few keep that search fast, as do rare first letters, so many start mid-word.
    #[serde(default)]
    pub info: String,
    /// The component gives up, so this is never a passing complaint at start-up.
    #[serde(default)]
    pub fatal: bool,
    /// It says how a call's work was ended, and not why. The call's timing may tell.
    pub ending: Option<Ending>,
    /// The kubelet says this of an engine that is frozen as well as of one that is gone.
    #[serde(default)]
    pub or_frozen: bool,
    /// It counts only on a pod that has this mark.
    pub needs: Option<Mark>,
    /// It does not count on a pod that has this mark.
    pub without: Option<Mark>,
    /// It counts only when it is said this often, or in a few lines that somebody picked.
    #[serde(default)]
    pub at_least: u64,
    /// A healthy start says it once, so once does not count. Unlike `at_least`, this holds for picked lines too.
    #[serde(default)]
    pub once_is_routine: bool,
    /// It says that a name is taken, which a slow call would explain.
    #[serde(default)]
    pub collides: bool,
    /// As in the catalogue, for this wording alone.
    pub grace_s: Option<f64>,
    #[serde(default)]
    pub next_steps: Vec<String>,
    #[serde(default)]
    pub yields_to: Vec<Cause>,
    #[serde(default)]
    pub candidates: Vec<Cause>,
    #[serde(default)]
    pub cleared_by: Vec<Mark>,
    #[serde(default)]
    pub follows_on_pod: Vec<Cause>,
    /// A line that it matches.
    pub example: String,
}

/// How an engine's work on a call was ended from outside.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Ending {
    Killed,
    Cancelled,
}

fn high() -> Confidence {
    Confidence::High
}

pub fn phrases(condition: &str) -> impl Iterator<Item = &str> {
    condition
        .split('|')
        .map(str::trim)
        .filter(|phrase| !phrase.is_empty())
}

pub fn built_in() -> Vec<Signature> {
    let terms: BTreeMap<String, String> =
        podmire_yaml::parse(include_str!("../../data/signatures/terms.yaml")).expect("valid terms");
    BUILT_IN
        .iter()
        .flat_map(|file| parse(file, &terms).expect("valid built-in signatures"))
        .collect()
}

/// Reads a file of signatures and expands its own terms and the `shared` ones.
pub fn parse(text: &str, shared: &BTreeMap<String, String>) -> Result<Vec<Signature>, String> {
    let File {
        mut terms,
        mut signatures,
    } = podmire_yaml::parse(text).map_err(|bad| format!("line {}: {bad}", bad.place.0))?;
    terms.extend(shared.clone());
    for signature in &mut signatures {
        signature
            .prepare(&terms)
            .map_err(|problem| format!("signature `{}`: {problem}", signature.id))?;
    }
    Ok(signatures)
}

impl Signature {
    pub fn may_come_from(&self, line: &str) -> bool {
        self.from.is_empty() || phrases(&self.from).any(|phrase| line.contains(phrase))
    }

    fn prepare(&mut self, terms: &BTreeMap<String, String>) -> Result<(), String> {
        let meanings = [self.cause.is_some(), self.mark.is_some(), self.noise];
        if meanings.into_iter().filter(|given| *given).count() != 1 {
            return Err("give exactly one of `cause`, `mark` and `noise`".into());
        }
        if !(1..=MAX_CONDITIONS).contains(&self.when.len()) {
            return Err(format!("`when` takes 1 to {MAX_CONDITIONS} conditions"));
        }
        for condition in self.when.iter_mut().chain([&mut self.unless]) {
            let expanded = phrases(condition).map(|phrase| match phrase.strip_prefix('$') {
                Some(term) => terms
                    .get(term)
                    .map(String::as_str)
                    .ok_or(format!("`terms` has no `{term}`")),
                None => Ok(phrase),
            });
            *condition = expanded.collect::<Result<Vec<_>, _>>()?.join("|");
        }
        Ok(())
    }
}
