use anyhow::{Context, Result};
use nix::sys::signal::Signal;
use podmire_protocol::faults::ShimKilled;

use crate::fault::{Active, Fault};

impl Fault for ShimKilled {
    fn sustain(&self, fault: &Active) -> Result<()> {
        fault.for_each_container(|container| {
            // A container whose shim has died already is a child of the node's init.
            let shim = container
                .init
                .parent()
                .context("the container has no parent")?;
            if shim.is_shim() {
                shim.signal(Signal::SIGKILL);
            }
            Ok(())
        })
    }
}
