//! The cgroups on the host that hold a `local` node.

use std::path::Path;

use anyhow::{Context, Result};

use crate::cgroup::{self, Cgroup};
use crate::process::Process;
use podmire_protocol::launch::{CGROUPS_FILE, Launch};

/// The most processes and threads that a node may have.
const PIDS: u32 = 16384;

/// The v1 hierarchies that this process is in: their controllers, and its cgroup in each.
pub fn v1_hierarchies() -> Result<Vec<(String, Cgroup)>> {
    let all = procfs::process::Process::myself()?.cgroups()?.0.into_iter();
    let found = all
        .filter(|member| member.hierarchy != 0)
        .filter_map(|member| {
            let (controllers, path) = (
                member.controllers.join(","),
                member.pathname.trim_start_matches('/'),
            );
            let root = Cgroup::root(controllers.trim_start_matches("name="));
            // In a container with the host's cgroup namespace, the mount is its own cgroup already.
            let own = [root.child(path), root]
                .into_iter()
                .find(|cgroup| cgroup.0.is_dir())?;
            Some((controllers, own))
        });
    Ok(found.collect())
}

fn v2_parent(launch: &Launch) -> Result<Cgroup> {
    if launch.delegated {
        let scope = Cgroup::of(Process(std::process::id().try_into()?), "").context("no cgroup")?;
        let leaf = scope.child("launcher");
        std::fs::create_dir(&leaf.0)?;
        leaf.join()?;
        scope.delegate()?;
        return Ok(scope);
    }
    let root = Cgroup::root("");
    root.delegate().context(
        "the top cgroup cannot hand its controllers down; in a container, first move its \
         processes to a child cgroup",
    )?;
    Ok(root)
}

/// Makes the node's cgroups. On v1 they lie below the launcher's, so its limits hold for the node.
pub fn create(launch: &Launch, state: &Path) -> Result<()> {
    let parents: Vec<Cgroup> = match cgroup::unified() {
        true => vec![v2_parent(launch)?],
        false => v1_hierarchies()?.into_iter().map(|(_, own)| own).collect(),
    };
    let directories: Vec<_> = parents
        .iter()
        .map(|parent| parent.child(&launch.id).0)
        .collect();
    crate::paths::publish(
        &state.join(CGROUPS_FILE),
        &serde_json::to_vec(&directories)?,
    )?;
    for parent in parents {
        let node = parent.child(&launch.id);
        std::fs::create_dir(&node.0)
            .with_context(|| format!("cannot make {}", node.0.display()))?;
        let has = |file: &str| node.0.join(file).exists();
        // A v1 cpuset admits no process until it has CPUs and memory.
        for file in ["cpuset.cpus", "cpuset.mems"] {
            if has(file) && !cgroup::unified() {
                node.set(file, parent.get(file)?)?;
            }
        }
        for (file, limit) in [
            (Cgroup::memory_limit_file(), launch.memory),
            ("pids.max", PIDS.into()),
        ] {
            if has(file) {
                node.set(file, limit)?;
            }
        }
    }
    Ok(())
}
