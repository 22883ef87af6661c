//! The output folder.
//!
//! A run writes into a draft inside it, and moves the files into place when it ends. So an earlier
//! report is whole until then. Only files that podmire listed as its own are ever deleted,
//! and any other that is in the way gets another name.

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::Context;

use crate::{Error, Result, components, files};

const DRAFT: &str = ".podmire-draft";
const OWN_FILES: &str = ".podmire-files";

/// A folder that this run has to itself.
pub struct Folder {
    path: PathBuf,
    _lock: File,
}

impl Folder {
    pub fn claim(path: &Path) -> Result<Self> {
        let open = || {
            std::fs::create_dir_all(path)?;
            File::open(path)
        };
        let unusable = |error: std::io::Error| {
            Error::input(format!("cannot write in {}: {error}", path.display()))
        };
        let lock = open().map_err(unusable)?;
        if lock.try_lock().is_err() {
            return Err(Error::input(format!(
                "another run is writing in {}; give this one another --out",
                path.display()
            )));
        }
        let folder = Self {
            path: path.to_owned(),
            _lock: lock,
        };
        if folder.draft().exists() {
            std::fs::remove_dir_all(folder.draft()).map_err(unusable)?;
        }
        std::fs::create_dir(folder.draft()).map_err(unusable)?;
        Ok(folder)
    }

    /// Where to write until [`Self::publish`].
    pub fn draft(&self) -> PathBuf {
        self.path.join(DRAFT)
    }

    /// Puts the draft's files and these in place of the earlier run's. The last of these goes last.
    pub fn publish(self, files: &[(&str, String)]) -> anyhow::Result<()> {
        let draft = self.draft();
        let mut names: Vec<String> = Vec::new();
        for file in walkdir::WalkDir::new(&draft).sort_by_file_name() {
            let file = file?;
            if file.file_type().is_file() {
                names.push(
                    file.path()
                        .strip_prefix(&draft)?
                        .to_string_lossy()
                        .into_owned(),
                );
            }
        }
        for (name, text) in files {
            components::write(&draft.join(name), text.as_bytes(), 0o644)?;
            names.push((*name).to_owned());
        }
        components::write(&draft.join(OWN_FILES), names.join("\n").as_bytes(), 0o644)?;

        let earlier = std::fs::read_to_string(self.path.join(OWN_FILES)).unwrap_or_default();
        for name in names
            .iter()
            .filter(|name| !earlier.lines().any(|own| own == *name))
        {
            files::set_aside(&self.path.join(name))?;
        }
        for name in [OWN_FILES]
            .into_iter()
            .chain(names.iter().map(String::as_str))
        {
            let target = self.path.join(name);
            std::fs::create_dir_all(target.parent().unwrap_or(&self.path))?;
            std::fs::rename(draft.join(name), &target)
                .with_context(|| format!("cannot write {}", target.display()))?;
        }
        // Scenarios that `explore` wrote are there to be run, by default into this very folder.
        let is_output = |name: &&str| files::leads_down(name) && !name.ends_with(".yaml");
        for stale in earlier
            .lines()
            .filter(is_output)
            .filter(|name| !names.iter().any(|new| new == name))
        {
            // The user may have removed it, and a folder goes only if nothing of theirs is in it.
            std::fs::remove_file(self.path.join(stale)).ok();
            for parent in Path::new(stale)
                .ancestors()
                .skip(1)
                .filter(|parent| *parent != Path::new(""))
            {
                std::fs::remove_dir(self.path.join(parent)).ok();
            }
        }
        Ok(())
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        std::fs::remove_dir_all(self.draft()).ok();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn run(out: &Path, case: &str) -> Folder {
        let folder = Folder::claim(out).unwrap();
        components::write(&folder.draft().join(case).join("evidence/log"), b"", 0o644).unwrap();
        folder
    }

    #[test]
    fn only_its_own_earlier_files_are_deleted() {
        let out = tempfile::tempdir().unwrap();
        run(out.path(), "a").publish(&[]).unwrap();
        std::fs::write(out.path().join("a/notes.txt"), "mine").unwrap();
        run(out.path(), "b").publish(&[]).unwrap();
        assert!(
            out.path().join("a/notes.txt").exists() && out.path().join("b/evidence/log").exists()
        );
        assert!(!out.path().join("a/evidence").exists());
    }

    #[test]
    fn a_scenario_that_was_found_outlasts_later_runs() {
        let out = tempfile::tempdir().unwrap();
        run(out.path(), "a")
            .publish(&[("found/bug.yaml", "steps".into())])
            .unwrap();
        run(out.path(), "b").publish(&[]).unwrap();
        assert!(out.path().join("found/bug.yaml").exists());
    }

    #[test]
    fn a_users_file_with_a_reports_name_is_kept() {
        let out = tempfile::tempdir().unwrap();
        let read = |name: &str| std::fs::read_to_string(out.path().join(name)).ok();
        std::fs::write(out.path().join("index.html"), "my page").unwrap();
        std::fs::write(out.path().join("index.html.~1~"), "my draft").unwrap();
        for text in ["first", "second"] {
            run(out.path(), "a")
                .publish(&[("index.html", text.into())])
                .unwrap();
        }
        let all = ["", ".~1~", ".~2~", ".~3~"].map(|end| read(&format!("index.html{end}")));
        let wanted = [Some("second"), Some("my draft"), Some("my page"), None];
        assert_eq!(all.each_ref().map(Option::as_deref), wanted);
    }

    #[test]
    fn a_run_that_does_not_end_leaves_the_earlier_report() {
        let out = tempfile::tempdir().unwrap();
        run(out.path(), "a")
            .publish(&[("report.json", "first".into())])
            .unwrap();
        drop(run(out.path(), "b"));
        assert_eq!(
            std::fs::read_to_string(out.path().join("report.json")).unwrap(),
            "first"
        );
        assert!(out.path().join("a/evidence/log").exists() && !out.path().join("b").exists());
    }

    #[test]
    fn two_runs_cannot_share_a_folder() {
        let out = tempfile::tempdir().unwrap();
        let _first = run(out.path(), "a");
        assert!(
            Folder::claim(out.path())
                .err()
                .unwrap()
                .to_string()
                .contains("another run")
        );
    }
}
