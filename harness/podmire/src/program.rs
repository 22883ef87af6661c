//! Running the host's programs. A failure's error has the command and its complaint.

use std::process::Output;

use anyhow::{Result, ensure};

/// What a command that had to succeed printed. `line` names it in the error.
pub fn checked(line: &str, ended: Output) -> Result<Vec<u8>> {
    let complaint = String::from_utf8_lossy(&ended.stderr);
    ensure!(
        ended.status.success(),
        "`{line}` failed: {}",
        complaint.trim()
    );
    Ok(ended.stdout)
}

/// Runs a command that has to succeed, and gives what it printed.
pub fn output(command: xshell::Cmd<'_>) -> Result<Vec<u8>> {
    checked(&command.to_string(), command.ignore_status().output()?)
}

/// As [`output`], as text.
pub fn text(command: xshell::Cmd<'_>) -> Result<String> {
    Ok(String::from_utf8_lossy(&output(command)?).into_owned())
}
