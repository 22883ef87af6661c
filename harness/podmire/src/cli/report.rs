//! `podmire report`.

use std::path::PathBuf;

use super::{Exit, note, say, say_json};
use crate::Result;
use crate::report::{Comparison, Folder, Part, markdown, merge, terminal};

/// Merge the shards of a run, and compare it with an earlier one
#[derive(clap::Args)]
#[command(after_help = "Examples:
  podmire report shard-1 shard-2 shard-3 --out reports
  podmire report reports --compare last-night --format markdown >> \"$GITHUB_STEP_SUMMARY\"

Exit codes are those of `run`. With a shard missing it is 3, or 1 if a case failed.")]
pub struct Arguments {
    /// A run's folder or its report.json; or those of all its shards
    #[arg(required = true, value_name = "DIR|FILE")]
    reports: Vec<PathBuf>,
    /// Write the merged reports and evidence here
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// List new failures, fixed cases and slower recoveries since this report
    #[arg(long, value_name = "DIR|FILE")]
    compare: Option<PathBuf>,
    /// What to print
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Markdown,
    Json,
}

impl Arguments {
    pub(super) fn run(self) -> Result<Exit> {
        let parts = self.reports.iter().map(|path| Part::open(path));
        let mut parts = parts.collect::<Result<Vec<Part>>>()?;
        let earlier = self.compare.as_deref().map(Part::open).transpose()?;
        merge::check(&parts)?;
        let folder = self.out.as_deref().map(Folder::claim).transpose()?;
        if let Some(folder) = &folder {
            parts
                .iter_mut()
                .try_for_each(|part| part.copy_evidence(&folder.draft()))?;
        }
        let conclusions = parts[0].conclusions()?;
        let mut report = merge::join(parts);
        report.comparison = earlier.map(|earlier| Comparison::of(&earlier.report, &report));
        match self.format {
            Format::Text => {
                report
                    .cases
                    .iter()
                    .for_each(|case| say(terminal::line(case)));
                say(terminal::summary(&report));
            }
            Format::Markdown => say(markdown::render(&report)),
            Format::Json => say_json(&report)?,
        }
        if let Some((folder, out)) = folder.zip(self.out) {
            let files = report.files_beside(&folder.draft(), conclusions)?;
            folder.publish(&files)?;
            note(format_args!(
                "reports and evidence are in {}",
                out.display()
            ));
        }
        Ok(Exit::from(report.verdict()))
    }
}
