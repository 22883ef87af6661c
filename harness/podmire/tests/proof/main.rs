//! `report`, `verify`, `bisect`, `explore` and `schema`, as their users see them.
#![cfg(target_os = "linux")]

mod commands;
#[path = "../common/mod.rs"]
mod common;
mod merging;
mod page;
mod snapshots;
mod text;

use std::path::Path;

use serde_json::Value;
use tempfile::TempDir;

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

/// A folder to run podmire in.
struct Desk(TempDir);

impl Desk {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self) -> &Path {
        self.0.path()
    }

    fn write(&self, name: &str, text: impl ToString) {
        let file = self.path().join(name);
        std::fs::create_dir_all(file.parent().unwrap()).unwrap();
        std::fs::write(file, text.to_string()).unwrap();
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path().join(name)).unwrap()
    }

    fn json(&self, name: &str) -> Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    /// Runs podmire, checks its exit code, and gives all that it printed.
    #[track_caller]
    fn podmire(&self, arguments: &str, code: i32) -> String {
        let ended = common::podmire(self.path(), &arguments.split(' ').collect::<Vec<_>>());
        assert_eq!(ended.code, code, "{arguments}\n{}", ended.all);
        ended.all
    }
}

/// A trimmed report of a real run. Its second case failed. Never change it: old reports must open.
fn real_report() -> Value {
    serde_json::from_str(include_str!("fixtures/schema-1.json")).unwrap()
}

/// A report with only the fields that every report has.
fn bare_report() -> Value {
    serde_json::from_str(include_str!("fixtures/schema-1-bare.json")).unwrap()
}
