//! Starts a program, and starts it again when it ends, as systemd would.

use std::fs::File;
use std::net::TcpStream;

use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result};

use crate::engine::images;
use crate::{logs, process, services, store};
use podmire_protocol::spec::{Gate, Program};

const RESTART_AFTER: Duration = Duration::from_millis(500);

/// A packet to a node that is not up yet is lost, and TCP would wait a second to send it again.
const KNOCK: Duration = Duration::from_millis(100);

fn is_open(gate: &Gate) -> bool {
    match gate {
        Gate::Address(address) => TcpStream::connect_timeout(address, KNOCK).is_ok(),
        Gate::File(path) => path.exists(),
        Gate::Images => images::are_ready(),
    }
}

pub fn pass(gates: &[Gate]) {
    for gate in gates {
        process::wait_until(|| is_open(gate));
    }
}

pub fn keep_running(program: &Program) -> Result<()> {
    let (binary, args) = program.argv.split_first().context("no command")?;
    pass(&program.after);
    if program.uses_store {
        store::prepare().context("cannot restore the saved etcd")?;
    }
    loop {
        process::wait_until(|| !services::hold_file(&program.name).exists());
        let log = File::options()
            .create(true)
            .append(true)
            .open(logs::file_of(&program.name))?;
        Command::new(binary)
            .args(args)
            .envs(program.env.iter().cloned())
            .stdin(Stdio::null())
            .stdout(log.try_clone()?)
            .stderr(log)
            .status()
            .with_context(|| format!("cannot run {binary}"))?;
        std::thread::sleep(RESTART_AFTER);
    }
}
