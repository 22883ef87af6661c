use anyhow::{Context, Result};
use podmire_protocol::faults::CpuStarved;

use crate::cgroup::{self, Cgroup};
use crate::changes;
use crate::fault::{Active, Fault};

impl Fault for CpuStarved {
    fn sustain(&self, fault: &Active) -> Result<()> {
        let quota: &[(&str, &str)] = cgroup::by_version(
            &[
                ("cpu.cfs_period_us", "1000000"),
                ("cpu.cfs_quota_us", "1000"),
            ],
            &[("cpu.max", "1000 1000000")],
        );
        fault.for_each_container(|container| {
            let cgroup =
                Cgroup::of(container.init, "cpu").context("the container has no cgroup")?;
            quota
                .iter()
                .try_for_each(|(file, value)| changes::set(fault.id(), cgroup.0.join(file), value))
        })
    }
}
