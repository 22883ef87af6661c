use anyhow::Result;
use podmire_protocol::faults::PidsExhausted;

use crate::call::{Call, Outcome, Seam};
use crate::cgroup::Cgroup;
use crate::changes;
use crate::fault::{Active, Fault};

/// A cgroup with no room. A process may still be moved into it, and may outlast the fault there.
fn full() -> Cgroup {
    Cgroup::root("pids").child("helpers")
}

impl Fault for PidsExhausted {
    fn inject(&self, fault: &Active) -> Result<()> {
        let pods = Cgroup::of_pods("pids")?;
        changes::set(
            fault.id(),
            pods.0.join("pids.max"),
            pods.get("pids.current")?,
        )?;
        std::fs::create_dir_all(full().0)?;
        changes::set(fault.id(), full().0.join("pids.max"), 0)
    }

    /// Engine and kubelet are spared: they would crash, and that is another fault.
    fn intercept(&self, fault: &Active, call: &Call) -> Result<Outcome> {
        if call.is(Seam::Cni, "ADD") || call.is(Seam::Oci, "create") {
            fault.hit()?;
            full().join()?;
        }
        Ok(Outcome::Pass)
    }

    fn count(&self, _fault: &Active) -> Result<u64> {
        let all = Cgroup::of_pods("pids")?.tree();
        Ok(all
            .iter()
            .filter_map(|cgroup| cgroup.figure("pids.events", "max").ok())
            .sum())
    }
}
