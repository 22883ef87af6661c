//! The process that removes a cluster from Docker when podmire ends, however it ends.

use std::io::Write;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use crate::cluster::state::StateDir;
use crate::{program, settings};

/// How long an interrupted podmire waits for a keeper, which goes on without it.
const IN_A_HURRY: Duration = Duration::from_millis(1500);

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// From now on, this process does not wait for a slow engine to remove a cluster.
pub fn hurry() {
    INTERRUPTED.store(true, Ordering::Relaxed);
}

fn script(state: &StateDir) -> Command {
    let mut command = Command::new("sh");
    command
        .args(["-c", include_str!("keeper.sh"), "keeper", &state.record.id])
        // Ctrl-C is for podmire, which still wants the nodes' logs.
        .process_group(0)
        .stdout(Stdio::null());
    command
}

/// Starts the keeper, before anything is made. Gives its process group: a command that joins it
/// is ended before the cluster is removed.
pub fn start(state: &mut StateDir) -> Result<i32> {
    let keeper = script(state)
        .stdin(Stdio::piped())
        .stderr(state.open_console()?)
        .spawn()
        .context("cannot run sh")?;
    let group: i32 = keeper.id().try_into()?;
    state.keeper = Some(keeper);
    Ok(group)
}

/// Has the cluster end with this container, whose last output goes to the console.
pub fn watch(state: &mut StateDir, container: &str) -> Result<()> {
    let keeper = state.keeper.as_mut();
    let input = keeper.and_then(|keeper| keeper.stdin.as_mut());
    Ok(writeln!(input.context("no keeper")?, "watch {container}")?)
}

pub fn destroy(state: &StateDir) -> Result<()> {
    if !state.had_keeper() {
        return Ok(());
    }
    let limit = || match INTERRUPTED.load(Ordering::Relaxed) {
        true => IN_A_HURRY,
        false => settings::seconds(60),
    };
    ensure!(state.await_end(limit), "Docker is still removing it");
    // The keeper has done this, unless it was killed or the cluster was kept.
    let ended = script(state).stdin(Stdio::null()).output()?;
    program::checked("docker", ended).map(drop)
}
