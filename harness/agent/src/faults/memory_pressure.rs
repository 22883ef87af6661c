use std::sync::Mutex;

use anyhow::Result;
use podmire_protocol::faults::MemoryPressure;

use super::balloon::Balloon;
use super::pressure;
use crate::cgroup::Cgroup;
use crate::fault::{Active, Fault};
use crate::process;

/// What stays available: half of the kubelet's threshold for eviction.
const LEFT: u64 = 100 << 20;
/// The most that one balloon takes, so that the next can allow for what others did meanwhile.
const STEP: u64 = 128 << 20;
/// Less than this is not worth a balloon.
const LEAST: u64 = 16 << 20;

/// Two faults must not both take what one has found free.
static TURN: Mutex<()> = Mutex::new(());

impl Fault for MemoryPressure {
    fn sustain(&self, fault: &Active) -> Result<()> {
        let node = Cgroup::root("memory");
        // On v2 no process may sit in a cgroup that has children with controllers.
        let own = node.child(&format!("batch-{:x}", fastrand::u32(..)));
        std::fs::create_dir(&own.0)?;
        own.set(Cgroup::memory_limit_file(), fault.node.memory)?;
        let (mut balloons, mut taken) = (Vec::<Balloon>::new(), 0);
        let pressed = fault.patrol(|| {
            let _turn = TURN.lock();
            let available = fault.node.memory.saturating_sub(node.working_set()?);
            let more = available
                .saturating_sub(LEFT)
                .min(STEP)
                .min(fault.node.memory - taken);
            if more >= LEAST {
                let mut balloon = Balloon::new(more, &own)?;
                taken += more;
                let is_full = || own.memory_usage().is_ok_and(|usage| usage >= taken);
                process::wait_until(|| is_full() || balloon.burst() || !fault.active());
                if balloon.burst() {
                    taken -= more;
                } else {
                    balloons.push(balloon);
                }
            }
            Ok(())
        });
        drop(balloons);
        std::fs::remove_dir(&own.0)?;
        pressed
    }

    fn count(&self, fault: &Active) -> Result<u64> {
        pressure::noticed(fault, "NodeHasInsufficientMemory", "memory")
    }
}
