//! Running the command as a user does.
#![allow(dead_code, reason = "each test file uses its own part")]

use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::time::{Duration, Instant};

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use serde_json::Value;

pub const WEB: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/manifests/web.yaml");

pub struct Ended {
    pub code: i32,
    pub stdout: String,
    /// Standard output and standard error.
    pub all: String,
}

pub fn command(folder: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_podmire"));
    command.current_dir(folder);
    command
}

/// As [`command`], for a user whose home and clusters are in `folder`, and who shares the fetched
/// components.
pub fn private_command(folder: &Path) -> Command {
    let shared = std::env::var_os("PODMIRE_CACHE").map(Into::into);
    let shared = shared.unwrap_or_else(|| dirs::cache_dir().unwrap().join("podmire"));
    let (layers, link) = (shared.join("layers"), folder.join("layers"));
    if !link.exists() {
        std::fs::create_dir_all(&layers).unwrap();
        std::os::unix::fs::symlink(layers.canonicalize().unwrap(), link).unwrap();
    }
    let mut command = command(folder);
    command.env("HOME", folder).env("PODMIRE_CACHE", folder);
    command
}

/// The state directories of that user's clusters.
pub fn private_clusters(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder.join("clusters"))
        .into_iter()
        .flatten();
    entries.map(|entry| entry.unwrap().path()).collect()
}

pub fn signal(run: &Child, signal: Signal) {
    kill(Pid::from_raw(run.id().try_into().unwrap()), signal).unwrap();
}

pub fn until<T>(what: &str, mut found: impl FnMut() -> Option<T>) -> T {
    let began = Instant::now();
    loop {
        if let Some(found) = found() {
            return found;
        }
        assert!(began.elapsed().as_secs() < 180, "waited in vain for {what}");
        std::thread::sleep(Duration::from_millis(100));
    }
}

pub fn ended(command: &mut Command) -> Ended {
    let output = command.output().unwrap();
    let stdout = String::from_utf8(output.stdout).unwrap();
    let all = format!("{stdout}{}", String::from_utf8(output.stderr).unwrap());
    Ended {
        code: output.status.code().unwrap(),
        stdout,
        all,
    }
}

pub fn podmire(folder: &Path, arguments: &[&str]) -> Ended {
    ended(command(folder).args(arguments))
}

/// Writes `NAME.yaml`. `rest` is all that follows the name, with `WEB` for that manifest.
pub fn scenario(folder: &Path, name: &str, rest: &str) {
    let text = format!(
        "schema: 1\nname: {name}\n{}\n",
        rest.trim().replace("WEB", WEB)
    );
    std::fs::write(folder.join(format!("{name}.yaml")), text).unwrap();
}

pub fn report(folder: &Path) -> Value {
    serde_json::from_slice(&std::fs::read(folder.join("reports/report.json")).unwrap()).unwrap()
}

/// The case of this scenario in the report.
pub fn case(folder: &Path, name: &str) -> Value {
    let cases = report(folder)["cases"].as_array().unwrap().clone();
    cases
        .into_iter()
        .find(|case| case["scenario"] == name)
        .unwrap()
}
