use std::fs::File;
use std::path::PathBuf;
use std::sync::Mutex;

use anyhow::{Result, ensure};
use nix::errno::Errno;
use nix::fcntl::posix_fallocate;
use nix::sys::statfs::{TMPFS_MAGIC, statfs};
use podmire_protocol::faults::DiskPressure;

use super::pressure;
use crate::changes;
use crate::fault::{Active, Fault};

/// Two faults must not both take what one has found free.
static TURN: Mutex<()> = Mutex::new(());

fn free(keys: &DiskPressure) -> u8 {
    keys.free.unwrap_or(5)
}

/// Faults that leave the same share free have one file.
fn filler(keys: &DiskPressure, fault: &Active) -> PathBuf {
    fault
        .node
        .kubelet_root
        .join(format!("core.{}", 4100 + u32::from(free(keys))))
}

fn fill(keys: &DiskPressure, fault: &Active) -> Result<()> {
    let _turn = TURN.lock();
    let disk = statfs(&fault.node.kubelet_root)?;
    let left = disk.blocks() * u64::from(free(keys)) / 100;
    let bytes = i64::try_from(disk.blocks_available().saturating_sub(left))? * disk.block_size();
    // A runbook may have deleted the file, and that frees the disk for good.
    let Some(file) = File::options()
        .write(true)
        .open(filler(keys, fault))
        .ok()
        .filter(|_| bytes > 0)
    else {
        return Ok(());
    };
    match posix_fallocate(&file, file.metadata()?.len().try_into()?, bytes) {
        // A pod was quicker.
        Err(Errno::ENOSPC) => Ok(()),
        filled => Ok(filled?),
    }
}

impl Fault for DiskPressure {
    fn inject(&self, fault: &Active) -> Result<()> {
        let is_own = statfs(&fault.node.kubelet_root)?.filesystem_type() == TMPFS_MAGIC;
        ensure!(is_own, "the kubelet's disk is shared with the host");
        let file = filler(self, fault);
        changes::make(fault.id(), &file.display().to_string(), || {
            File::create(&file)?;
            Ok(move || {
                if file.exists() {
                    std::fs::remove_file(file)?;
                }
                Ok(())
            })
        })?;
        fill(self, fault)
    }

    fn sustain(&self, fault: &Active) -> Result<()> {
        fault.patrol(|| fill(self, fault))
    }

    fn count(&self, fault: &Active) -> Result<u64> {
        pressure::noticed(fault, "NodeHasDiskPressure", "ephemeral-storage")
    }
}
