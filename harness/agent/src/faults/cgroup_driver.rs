use anyhow::{Result, ensure};
use podmire_protocol::faults::CgroupDriver;

use super::engine_config;
use crate::call::{Call, Outcome, Seam};
use crate::fault::{Active, Fault};

impl Fault for CgroupDriver {
    fn inject(&self, fault: &Active) -> Result<()> {
        engine_config::edit(fault, "cgroup driver", |handlers, systemd| {
            let switches = handlers
                .iter_mut()
                .filter_map(|(_, table)| table.get_mut("options")?.get_mut("SystemdCgroup"));
            let flipped = switches.map(|switch| *switch = systemd.into()).count();
            ensure!(
                flipped > 0,
                "this engine's configuration has no `SystemdCgroup`"
            );
            Ok(())
        })
    }

    fn intercept(&self, fault: &Active, call: &Call) -> Result<Outcome> {
        if call.is(Seam::Oci, "create")
            && call.arguments.iter().any(|word| word == "--systemd-cgroup")
        {
            fault.hit()?;
        }
        Ok(Outcome::Pass)
    }
}
