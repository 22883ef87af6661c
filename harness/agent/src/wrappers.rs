//! Stand-ins for the programs that an engine runs. Each shows its call to the faults and then
//! becomes the real program, so a call that passes costs one more `exec`.

pub mod cni;
pub mod handler;
mod kill_child;

use std::os::unix::process::CommandExt;
use std::process::{Command, ExitCode};
use std::time::Duration;

use anyhow::{Context, Result};
use nix::sys::signal::{Signal, raise};

use crate::call::{Call, Outcome, Seam};
use crate::faults;

/// As libcni has it, a second apart.
const BUSY_RETRIES: usize = 5;

/// Runs the `real` program unless a fault ends the call. `fail` reports an error as it would.
fn carry_out(
    call: &Call,
    mut real: Command,
    fail: impl FnOnce(&str) -> Result<()>,
) -> Result<ExitCode> {
    match faults::offer(call).pop() {
        Some(Outcome::Fail(_, text)) => {
            fail(&text)?;
            return Ok(ExitCode::FAILURE);
        }
        Some(Outcome::Die) => raise(Signal::SIGKILL)?,
        Some(Outcome::KillChild) => return kill_child::run(real),
        _ => {}
    }
    // libcni would try again while an installer writes the plugin, but it sees only this wrapper.
    let mut error = real.exec();
    for _ in 0..BUSY_RETRIES {
        if error.kind() != std::io::ErrorKind::ExecutableFileBusy || call.seam != Seam::Cni {
            break;
        }
        std::thread::sleep(Duration::from_secs(1));
        error = real.exec();
    }
    Err(error).with_context(|| format!("fork/exec {}", real.get_program().display()))
}
