//! Stand-ins for the programs that an engine runs. Each shows its call to the faults and then
//! becomes the real program, so a call that passes costs one more `exec`.

pub mod cni;
pub mod handler;
mod kill_child;

use std::os::unix::process::CommandExt;
use std::process::{Command, ExitCode};

use anyhow::{Context, Result};
use nix::sys::signal::{Signal, raise};

use crate::call::{Call, Outcome};
use crate::faults;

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
    Err(real.exec()).with_context(|| format!("fork/exec {}", real.get_program().display()))
}
