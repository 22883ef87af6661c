//! The host's memory, and who may take it. A node's limit is no reservation: it may be far more
//! than the host has, and a fault that fills such a node would take the host down.

use std::path::Path;
use std::sync::LazyLock;

use anyhow::{Result, ensure};
use bytesize::ByteSize;
use podmire_protocol::faults::Injection;
use podmire_protocol::spec::NodeSpec;
use procfs::{Current, Meminfo};
use tokio::sync::{Semaphore, SemaphorePermit};

/// What no fault may take of the memory that is free.
const SPARE: ByteSize = ByteSize::mib(512);

/// What faults may take, all together. It is settled before any of this process has taken some.
static ROOM: LazyLock<u64> = LazyLock::new(|| available().saturating_sub(SPARE.as_u64()));
/// The same, in MiB.
static UNCLAIMED: LazyLock<Semaphore> = LazyLock::new(|| Semaphore::new(mebibytes(*ROOM) as usize));

fn mebibytes(bytes: u64) -> u32 {
    u32::try_from(bytes >> 20).unwrap_or(u32::MAX)
}

/// The lowest limit on this process's cgroups, as in a CI job's container.
fn own_limit() -> Option<u64> {
    let cgroups = procfs::process::Process::myself().ok()?.cgroups().ok()?;
    let files = cgroups
        .0
        .iter()
        .flat_map(|cgroup| Path::new(cgroup.pathname.trim_start_matches('/')).ancestors())
        .flat_map(|cgroup| {
            let root = Path::new("/sys/fs/cgroup");
            [
                root.join(cgroup).join("memory.max"),
                root.join("memory")
                    .join(cgroup)
                    .join("memory.limit_in_bytes"),
            ]
        });
    files
        .filter_map(|file| std::fs::read_to_string(file).ok()?.trim().parse().ok())
        .min()
}

fn of_the_host(figure: fn(Meminfo) -> Option<u64>) -> u64 {
    let bytes = Meminfo::current().ok().and_then(figure).unwrap_or(0);
    bytes.min(own_limit().unwrap_or(u64::MAX))
}

pub fn total() -> u64 {
    of_the_host(|memory| Some(memory.mem_total))
}

pub fn available() -> u64 {
    of_the_host(|memory| memory.mem_available)
}

/// A node's memory, and its disk, which is part of that.
#[derive(Clone, Copy)]
pub struct Size {
    pub memory: u64,
    pub disk: u64,
}

impl Size {
    pub fn of(node: &NodeSpec) -> Self {
        Self {
            memory: node.memory,
            disk: node.disk(),
        }
    }

    /// The most that these faults take of so many such nodes. An error if the host has not that much.
    pub fn appetite<'a>(
        self,
        faults: impl IntoIterator<Item = &'a Injection>,
        nodes: usize,
    ) -> Result<u64> {
        let each = faults
            .into_iter()
            .map(|fault| fault.keys.appetite(self.memory, self.disk));
        let most = each.max().unwrap_or(0);
        ensure!(
            most <= self.memory,
            "a node's disk is in its memory, and cannot be filled unless `cluster.disk` is less than `cluster.memory`"
        );
        let all = most.saturating_mul(nodes as u64);
        ensure!(
            all <= *ROOM,
            "its faults can take {} of memory, and this host has {} to give; lower `cluster.memory` or `cluster.disk`",
            ByteSize(all),
            ByteSize(*ROOM)
        );
        Ok(all)
    }
}

/// Memory that one cluster's faults may take, until this is dropped.
#[derive(Default)]
pub struct Claim(Option<SemaphorePermit<'static>>);

impl Claim {
    /// Waits until other clusters leave room for an [`Size::appetite`].
    pub async fn raise_to(&mut self, bytes: u64) {
        let wanted = mebibytes(bytes);
        if self.0.as_ref().map_or(0, SemaphorePermit::num_permits) < wanted as usize {
            // Two that each held a part could wait for each other.
            self.0 = None;
            self.0 = UNCLAIMED.acquire_many(wanted).await.ok();
        }
    }
}
