//! A run's results, and the forms that they are written in.

mod compare;
mod folder;
mod html;
mod junit;
pub mod markdown;
pub mod merge;
mod series;
pub mod terminal;

pub use compare::Comparison;
pub use folder::Folder;
pub use merge::Part;
pub use series::flakes;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::outcome::{Outcome, Verdict};
use crate::scenario::Shard;

/// `report.json`. Each field but the first two has a default, so that older reports open.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Report {
    pub schema: u32,
    pub cases: Vec<Outcome>,
    /// The version that wrote it.
    #[serde(default)]
    pub podmire: String,
    /// When the run began, in RFC 3339.
    #[serde(default)]
    pub started: String,
    #[serde(default)]
    pub duration_s: f64,
    #[serde(default)]
    pub seed: u64,
    #[serde(default)]
    pub no_faults: bool,
    /// Whether the scenarios were also run with no faults.
    #[serde(default)]
    pub controls: bool,
    /// Which part of a run this is, if it is a part.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
    /// A hash of the whole run's cases. Shards of one run have the same.
    #[serde(default)]
    pub selection: String,
    /// How many cases the whole run has.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub selected: Option<usize>,
    /// What a merged report lacks of the whole run. With any, it is not green.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub gaps: Vec<String>,
    /// The cases that were run more than once.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub flakes: Vec<series::Flake>,
    /// What has changed since an earlier run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub comparison: Option<Comparison>,
}

/// The version of the format.
pub const SCHEMA: u32 = 1;

impl Report {
    /// A report of a run that begins now, with no cases yet.
    pub fn begin() -> Self {
        Self {
            schema: SCHEMA,
            cases: Vec::new(),
            podmire: env!("CARGO_PKG_VERSION").to_owned(),
            started: format!("{:.0}", jiff::Timestamp::now()),
            duration_s: 0.0,
            seed: 0,
            no_faults: false,
            controls: false,
            shard: None,
            selection: String::new(),
            selected: None,
            gaps: Vec::new(),
            flakes: Vec::new(),
            comparison: None,
        }
    }

    pub fn count(&self, verdict: Verdict) -> usize {
        self.cases
            .iter()
            .filter(|case| case.verdict == verdict)
            .count()
    }

    /// The verdict on the whole: a failure outweighs all else, and a pass needs a case that ran
    /// and none that is missing.
    pub fn verdict(&self) -> Verdict {
        let worst = [Verdict::Fail, Verdict::Inconclusive, Verdict::Pass]
            .into_iter()
            .find(|verdict| self.count(*verdict) > 0);
        worst
            .filter(|verdict| *verdict != Verdict::Pass || self.gaps.is_empty())
            .unwrap_or(Verdict::Inconclusive)
    }

    /// The counts, in words.
    fn counts(&self) -> String {
        format!(
            "{} passed, {} failed, {} inconclusive, {} skipped, in {:.0}s",
            self.count(Verdict::Pass),
            self.count(Verdict::Fail),
            self.count(Verdict::Inconclusive),
            self.count(Verdict::Skipped),
            self.duration_s
        )
    }

    /// Each warning once, however many cases of its scenario have it.
    fn warnings(&self) -> Vec<String> {
        let all = self.cases.iter().flat_map(|case| {
            case.detail
                .warnings
                .iter()
                .map(|warning| format!("{}: {warning}", case.scenario))
        });
        let mut seen: BTreeSet<String> = BTreeSet::new();
        all.filter(|line| seen.insert(line.clone())).collect()
    }

    /// What there is to say of the whole, as lines under headings.
    fn remarks(&self) -> Vec<(&'static str, Vec<String>)> {
        let changes = self.comparison.as_ref().map(Comparison::lines);
        let mut all = vec![
            ("The run is incomplete", self.gaps.clone()),
            ("Warnings", self.warnings()),
            ("Since the earlier run", changes.unwrap_or_default()),
            ("Repeated cases", series::lines(&self.flakes)),
        ];
        all.retain(|(_, lines)| !lines.is_empty());
        all
    }

    /// A command's own files, and those of [`Self::files`] that they do not replace.
    pub fn files_beside(
        &self,
        root: &Path,
        mut own: Vec<(&'static str, String)>,
    ) -> anyhow::Result<Vec<(&'static str, String)>> {
        let mut usual = self.files(root)?;
        usual.retain(|(name, _)| own.iter().all(|(taken, _)| taken != name));
        own.extend(usual);
        Ok(own)
    }

    /// The files of this report, by name. Its evidence is below `root`.
    pub fn files(&self, root: &Path) -> anyhow::Result<Vec<(&'static str, String)>> {
        Ok(vec![
            ("index.html", html::render(self, root)?),
            ("summary.md", markdown::render(self)),
            ("junit.xml", junit::render(self)?),
            ("report.json", serde_json::to_string_pretty(self)? + "\n"),
        ])
    }
}

/// A path that a report names, if it exists and does not lead out of the report's folder.
fn inside(root: &Path, relative: &str) -> Option<PathBuf> {
    let (root, path) = (
        root.canonicalize().ok()?,
        root.join(relative).canonicalize().ok()?,
    );
    (crate::files::leads_down(relative) && path != root && path.starts_with(root)).then_some(path)
}
