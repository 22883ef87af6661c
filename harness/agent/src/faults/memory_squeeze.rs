use anyhow::{Context, Result};
use podmire_protocol::faults::MemorySqueeze;

use super::balloon::Balloon;
use crate::cgroup::{self, Cgroup};
use crate::fault::{Active, Fault};
use crate::{changes, process};

/// What is left to the container above its use, and what the balloon asks for beyond the limit.
const ROOM: u64 = 16 << 20;

impl Fault for MemorySqueeze {
    fn sustain(&self, fault: &Active) -> Result<()> {
        fault.for_each_container(|container| {
            let init = container.init;
            let cgroup = Cgroup::of(init, "memory").context("the container has no cgroup")?;
            let limit = cgroup.memory_usage()? + ROOM;
            // The kernel must choose this process, whatever its pod's class of service.
            changes::set(
                fault.id(),
                format!("/proc/{}/oom_score_adj", init.0).into(),
                1000,
            )?;
            let own: u64 = cgroup
                .get(Cgroup::memory_limit_file())?
                .parse()
                .unwrap_or(u64::MAX);
            changes::set(
                fault.id(),
                cgroup.0.join(Cgroup::memory_limit_file()),
                limit.min(own),
            )?;
            // Where the host has swap, the balloon would go there. Not every kernel has the file.
            changes::set(
                fault.id(),
                cgroup
                    .0
                    .join(cgroup::by_version("memory.swappiness", "memory.swap.max")),
                0,
            )
            .ok();
            let mut balloon = Balloon::new(limit + ROOM, &cgroup)?;
            process::wait_until(|| balloon.burst() || !init.alive() || !fault.active());
            Ok(())
        })
    }
}
