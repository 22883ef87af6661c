use std::fs::File;
use std::os::fd::AsRawFd;
use std::os::unix::fs::OpenOptionsExt;

use anyhow::{Result, ensure};
use nix::libc;
use podmire_protocol::faults::SnapshotStall;

use crate::call::{Call, Outcome, Seam};
use crate::fault::{Active, Fault};
use crate::paths;

/// Takes a write lease, which blocks every other `open` of the file until it is closed.
fn lease(path: std::path::PathBuf) -> Option<File> {
    // Without the flag, this would itself wait for an earlier lease.
    let file = File::options()
        .read(true)
        .custom_flags(libc::O_NONBLOCK)
        .open(path)
        .ok()?;
    // SAFETY: the descriptor is open, and neither call touches memory. The kernel sends SIGIO
    // when someone waits for the lease, which would end the daemon if it were not ignored.
    let leased = unsafe {
        libc::signal(libc::SIGIO, libc::SIG_IGN);
        libc::fcntl(file.as_raw_fd(), libc::F_SETLEASE, libc::F_WRLCK)
    };
    (leased == 0).then_some(file)
}

impl Fault for SnapshotStall {
    fn inject(&self, fault: &Active) -> Result<()> {
        ensure!(
            fault.node.snapshots.is_dir(),
            "this engine has no overlayfs snapshots"
        );
        Ok(())
    }

    fn intercept(&self, fault: &Active, call: &Call) -> Result<Outcome> {
        if !(call.is(Seam::Cri, "CreateContainer") && fault.aims_at(call.subject.as_ref())) {
            return Ok(Outcome::Pass);
        }
        let layers = paths::entries(&fault.node.snapshots).into_iter();
        let files =
            layers.flat_map(|layer| ["fs/etc/passwd", "fs/etc/group"].map(|f| layer.join(f)));
        // A retry finds the files leased already, and is no new occasion.
        let leases: Vec<File> = files.filter_map(lease).collect();
        if leases.is_empty() || !fault.fires()? {
            return Ok(Outcome::Pass);
        }
        let (fault, duration) = (fault.clone(), self.duration);
        Ok(Outcome::Meanwhile(Box::new(move || {
            fault.hold(Some(duration));
            drop(leases);
            Ok(Outcome::Pass)
        })))
    }
}
