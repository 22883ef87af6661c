use std::path::Path;

use anyhow::Result;
use nix::mount::{MntFlags, MsFlags, umount2};
use podmire_protocol::faults::NetnsBusy;

use crate::call::{Call, Outcome, Seam};
use crate::fault::{Active, Fault};
use crate::mounts;
use crate::{process, subject};

fn depth(netns: &Path) -> usize {
    process::mount_points()
        .iter()
        .filter(|point| *point == netns)
        .count()
}

impl Fault for NetnsBusy {
    /// Each teardown peels one mount off before it removes the file. So each gets one more, and
    /// between teardowns the namespace is as the engine made it, with nothing left to heal.
    fn intercept(&self, fault: &Active, call: &Call) -> Result<Outcome> {
        let tears_down =
            call.is(Seam::Cri, "StopPodSandbox") || call.is(Seam::Cri, "RemovePodSandbox");
        let Some(netns) = subject::netns_of(&call.id).filter(|_| tears_down) else {
            return Ok(Outcome::Pass);
        };
        if !fault.fires_on(call)? {
            return Ok(Outcome::Pass);
        }
        // A mount stacked on a shared one is copied to its peers, and would count many times.
        mounts::propagate(&netns, MsFlags::MS_PRIVATE)?;
        mounts::bind(&netns, &netns)?;
        Ok(Outcome::Afterwards(Box::new(move || {
            // The call failed before it came to the namespace, so the mount is still there.
            if depth(&netns) > 1 {
                umount2(&netns, MntFlags::MNT_DETACH)?;
            }
            Ok(Outcome::Pass)
        })))
    }
}
