//! The logs of the node's programs, wherever they go.

use std::path::{Path, PathBuf};

use anyhow::Result;
use podmire_protocol::Logs;
use podmire_protocol::spec::{LogSource, NodeSpec};

use crate::{paths, process};

pub fn file_of(program: &str) -> PathBuf {
    Path::new(paths::LOGS).join(format!("{program}.log"))
}

/// A file's text; none if it cannot be read, as a log before its program has started.
pub fn read(path: &Path) -> String {
    String::from_utf8_lossy(&std::fs::read(path).unwrap_or_default()).into_owned()
}

pub fn all(node: &NodeSpec) -> Result<Logs> {
    let text = |source: &LogSource| match source {
        LogSource::Program(name) => Ok(read(&file_of(name))),
        LogSource::File(path) => Ok(read(path)),
        LogSource::Journal(unit) => process::run(
            &[
                "journalctl",
                "--no-pager",
                "-qo",
                "short-iso-precise",
                "-u",
                unit,
            ],
            b"",
        ),
    };
    node.logs
        .iter()
        .map(|(name, source)| Ok((name.clone(), text(source)?)))
        .collect()
}
