//! `podmire reproduce`.

use std::path::PathBuf;

use super::{Exit, diagnose, note, say};
use crate::diagnosis::printable;
use crate::scenario::{Scenario, Source};
use crate::{Error, Result, files, reproduce};

/// Diagnose logs, and write a scenario that reproduces what they show
#[derive(clap::Args)]
#[command(after_help = "Example:
  podmire reproduce kubelet.log --write incident.yaml && podmire run incident.yaml

Exits 0 when it wrote a scenario, and 1 when it found nothing to reproduce.")]
pub struct Arguments {
    #[command(flatten)]
    input: diagnose::Input,
    /// The scenario file to write. An earlier scenario there is renamed, and any other file refused
    #[arg(long, value_name = "SCENARIO.yaml")]
    write: PathBuf,
}

impl Arguments {
    pub(super) fn run(self) -> Result<Exit> {
        let file = self.write.display();
        let is_scenario = || Scenario::load(Source::Disk(self.write.clone())).is_ok();
        let old = self.write.metadata().ok();
        if old.is_some_and(|old| !old.is_file() || old.len() > 0 && !is_scenario()) {
            return Err(Error::input(format!(
                "{file} exists and is no scenario; name another file"
            )));
        }
        let diagnosis = self.input.diagnose()?;
        let name = self.write.file_stem().unwrap_or_default().to_string_lossy();
        let Some(scenario) = reproduce::reproduce(&diagnosis, &name)? else {
            note("no fault found, so there is nothing to reproduce; no file was written");
            return Ok(Exit::Found);
        };
        let write = || {
            std::fs::create_dir_all(std::path::absolute(&self.write)?.with_file_name(""))?;
            // The user may have worked on the earlier one.
            if files::read_text(&self.write)
                .is_ok_and(|old| !old.is_empty() && old != scenario.text)
            {
                files::set_aside(&self.write)?;
            }
            files::replace(&self.write, scenario.text.as_bytes())
        };
        write().map_err(|error| {
            Error::input(format!("cannot write {file}: {}", error.root_cause()))
        })?;
        say(format_args!(
            "wrote {file}, which reproduces {}",
            diagnosis.findings[0].cause
        ));
        for substitution in &scenario.substitutions {
            say(printable(&format!("substituted {substitution}")));
        }
        say(format_args!(
            "next: podmire run {}",
            files::quoted(&self.write)
        ));
        Ok(Exit::Fine)
    }
}
