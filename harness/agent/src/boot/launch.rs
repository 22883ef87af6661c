//! The node's keeper on the host.

use std::io::{BufRead, Write};
use std::os::fd::OwnedFd;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::mpsc;

use anyhow::{Context, Result};
use nix::sched::{CloneFlags, unshare};
use nix::sys::signal::Signal;

use super::host_cgroups;

use crate::process::Process;
use podmire_protocol::launch::{LAUNCH_FILE, Launch, Launched, sweep};

pub fn load(state: &Path) -> Result<Launch> {
    Ok(serde_json::from_slice(&std::fs::read(
        state.join(LAUNCH_FILE),
    )?)?)
}

/// Runs a node until standard input closes. After the line `keep`, it runs until it is halted.
pub fn run(state: &Path) -> Result<()> {
    // Ctrl-C is for podmire, which still wants the node's logs.
    nix::unistd::setsid()?;
    let launch = load(state)?;
    let ran = host_cgroups::create(&launch, state).and_then(|()| keep(state));
    sweep(state)?;
    ran
}

fn keep(state: &Path) -> Result<()> {
    let listener = std::net::TcpListener::bind(("127.0.0.1", 0))?;
    let port = listener.local_addr()?.port();
    // No thread can be started once new processes go to another PID namespace.
    let (started, node) = mpsc::channel::<Process>();
    std::thread::spawn(move || {
        let mut lines = std::io::stdin().lock().lines().map_while(Result::ok);
        if !lines.any(|line| line == "keep") {
            // The kernel kills all that is in a PID namespace along with its first process.
            node.recv().map(|node| node.signal(Signal::SIGKILL)).ok();
        }
    });
    unshare(CloneFlags::CLONE_NEWPID).context("cannot make a PID namespace")?;
    let mut first = Command::new(std::env::current_exe()?)
        .arg("enter")
        .arg(state)
        .stdin(OwnedFd::from(listener))
        .stdout(Stdio::null())
        .spawn()?;
    started.send(Process(first.id().try_into()?)).ok();
    // If podmire is gone already, the thread above ends the node.
    let launched = serde_json::to_string(&Launched {
        pid: first.id(),
        port,
    })?;
    writeln!(std::io::stdout(), "{launched}").ok();
    first.wait()?;
    Ok(())
}
