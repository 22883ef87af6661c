//! Trouble on the host gives a clear message and exit code 3: never a hang, and never a pass.

mod common;

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::Path;
use std::process::Command;

use common::{Ended, command, ended, scenario};
use rstest::rstest;

/// Runs the command where `small/` is a file system of this size, which nobody else sees.
fn with_a_small_disk(folder: &Path, size: &str, arguments: &[&str]) -> Command {
    std::fs::create_dir(folder.join("small")).unwrap();
    let mut command = Command::new("unshare");
    let script = r#"mount -t tmpfs -o "size=$0" tmpfs small && exec "$@""#;
    if !nix::unistd::geteuid().is_root() {
        command.arg("--map-current-user").arg("--keep-caps");
    }
    command
        .args(["--mount", "sh", "-c", script, size])
        .arg(env!("CARGO_BIN_EXE_podmire"))
        .args(arguments)
        .current_dir(folder);
    command
}

#[track_caller]
fn assert_inconclusive(ended: &Ended, why: &str) {
    assert!(ended.code == 3 && ended.all.contains(why), "{}", ended.all);
}

#[test]
fn a_case_whose_evidence_does_not_fit_on_the_disk_does_not_pass() {
    let folder = tempfile::tempdir().unwrap();
    scenario(folder.path(), "s", "steps: [{diagnose: {cause: none}}]");
    let arguments = ["run", "s.yaml", "--out", "small"];
    let ended = ended(&mut with_a_small_disk(folder.path(), "16k", &arguments));
    assert_inconclusive(&ended, "No space left on device");
    assert!(!ended.all.contains("PASS"), "{}", ended.all);
}

#[test]
fn a_cache_on_a_full_disk_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let mut fetch = with_a_small_disk(folder.path(), "16k", &["fetch"]);
    let ended = ended(fetch.env("PODMIRE_CACHE", folder.path().join("small")));
    assert_inconclusive(&ended, "No space left on device");
    assert!(ended.all.contains("small/layers"), "{}", ended.all);
}

#[test]
fn output_that_does_not_fit_on_the_disk_is_no_success() {
    let full = std::fs::File::create("/dev/full").unwrap();
    let ended = ended(command(Path::new("/")).arg("schema").stdout(full));
    assert_inconclusive(&ended, "No space left on device");
}

#[rstest]
#[case::cut_short(1000, "cannot download")]
#[case::another_file(5, "has the SHA-256")]
fn a_bad_download_is_refused(#[case] announced: usize, #[case] why: &str) {
    let mirror = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}", mirror.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut client in mirror.incoming().flatten() {
            BufReader::new(&client)
                .lines()
                .find(|line| line.as_ref().unwrap().is_empty());
            let head = format!("HTTP/1.1 200 OK\r\nContent-Length: {announced}");
            write!(client, "{head}\r\n\r\nshort").unwrap();
        }
    });
    let folder = tempfile::tempdir().unwrap();
    let mut fetch = command(folder.path());
    fetch
        .arg("fetch")
        .env("PODMIRE_CACHE", folder.path())
        .env("PODMIRE_CONDA_MIRROR", address)
        .env("NO_PROXY", "127.0.0.1");
    assert_inconclusive(&ended(&mut fetch), why);
}
