use std::path::PathBuf;

use anyhow::{Result, ensure};
use nix::fcntl::posix_fallocate;
use nix::sys::statfs::{TMPFS_MAGIC, statfs};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::fault::{Active, BadKey, Fault, Rule};

/// Fills the kubelet's file system until it evicts pods. That file system is the node's own, in
/// memory, and of the size `cluster.disk`.
///
/// `{fault: disk-pressure}`
#[derive(Deserialize, JsonSchema)]
pub struct DiskPressure {
    /// The percentage that stays free. By default 5; the kubelet evicts below 10.
    free: Option<u8>,
}

fn filler(fault: &Active) -> PathBuf {
    fault
        .node
        .kubelet_root
        .join(format!("core.{}", fault.mark()))
}

impl Fault for DiskPressure {
    fn check(&self, _rule: &Rule) -> Result<(), BadKey> {
        let fills = self.free.is_none_or(|free| free < 100);
        BadKey::unless(fills, "free", "`free` is a percentage below 100")
    }

    fn inject(&self, fault: &Active) -> Result<()> {
        let disk = statfs(&fault.node.kubelet_root)?;
        ensure!(
            disk.filesystem_type() == TMPFS_MAGIC,
            "the kubelet's disk is shared with the host"
        );
        let left = disk.blocks() * u64::from(self.free.unwrap_or(5)) / 100;
        let blocks = i64::try_from(disk.blocks_available().saturating_sub(left))?;
        if blocks > 0 {
            posix_fallocate(
                std::fs::File::create(filler(fault))?,
                0,
                blocks * disk.block_size(),
            )?;
            fault.fires()?;
        }
        Ok(())
    }

    fn heal(&self, fault: &Active) -> Result<()> {
        if filler(fault).exists() {
            std::fs::remove_file(filler(fault))?;
        }
        Ok(())
    }
}
