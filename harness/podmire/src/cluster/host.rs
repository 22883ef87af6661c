//! What a host needs to run clusters, and what to do about each lack.

use std::path::Path;

use bytesize::ByteSize;

use super::{Plan, docker, local};
use crate::{components, settings};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Health {
    Fine,
    /// The default cluster runs; something else does not.
    Limited,
    /// The default cluster does not run.
    Lacking,
}

/// The room that the default components take in the cache.
const ROOM: ByteSize = ByteSize::gib(1);
/// The bits of CAP_NET_ADMIN, CAP_SYS_ADMIN and CAP_MKNOD.
const CAPABILITIES: u64 = 1 << 12 | 1 << 21 | 1 << 27;

fn read(path: &str) -> String {
    std::fs::read_to_string(path).unwrap_or_default()
}

fn check(
    holds: bool,
    otherwise: Health,
    fine: impl Into<String>,
    remedy: impl Into<String>,
) -> (Health, String) {
    if holds {
        (Health::Fine, fine.into())
    } else {
        (otherwise, remedy.into())
    }
}

/// Whether this process may start a node with no container engine.
pub fn is_privileged() -> bool {
    let status = procfs::process::Process::myself().and_then(|own| own.status());
    status.is_ok_and(|own| own.euid == 0 && own.capeff & CAPABILITIES == CAPABILITIES)
}

fn cgroups() -> (Health, String) {
    let v2 = read("/sys/fs/cgroup/cgroup.controllers");
    let has = |name: &&str| {
        v2.split_whitespace().any(|c| c == *name)
            || Path::new("/sys/fs/cgroup")
                .join(name)
                .join("tasks")
                .exists()
    };
    let missing: Vec<&str> = ["cpu", "cpuset", "memory", "pids"]
        .into_iter()
        .filter(|name| !has(name))
        .collect();
    let remedy = format!(
        "the cgroup controllers {}; enable them on the kernel's command line",
        missing.join(", ")
    );
    check(
        missing.is_empty(),
        Health::Lacking,
        if v2.is_empty() {
            "cgroup v1"
        } else {
            "cgroup v2"
        },
        remedy,
    )
}

/// Whether the kernel has a module built in, loaded or on disk.
fn has_module(name: &str) -> bool {
    let modules = format!("/lib/modules/{}", read("/proc/sys/kernel/osrelease").trim());
    let lists = ["modules.builtin", "modules.dep"]
        .map(|list| read(&format!("{modules}/{list}")))
        .concat();
    // With no list to look in, the kernel has all its parts built in, or this is a container.
    lists.is_empty() || lists.contains(&format!("/{name}.ko"))
}

fn cache() -> Vec<(Health, String)> {
    let Ok(cache) = settings::cache() else {
        return vec![(
            Health::Lacking,
            "a cache; set PODMIRE_CACHE to a folder".to_owned(),
        )];
    };
    if local::parts(&Plan::default())
        .iter()
        .all(components::is_cached)
    {
        return vec![(
            Health::Fine,
            format!("the default components are in {}", cache.display()),
        )];
    }
    let disk = cache
        .ancestors()
        .find_map(|folder| nix::sys::statvfs::statvfs(folder).ok());
    let free = ByteSize(disk.map_or(0, |disk| disk.blocks_available() * disk.fragment_size()));
    let mirror = components::debian_mirror();
    vec![
        (
            Health::Limited,
            "the components are not cached; the first run or `podmire fetch` gets them".to_owned(),
        ),
        check(
            free >= ROOM,
            Health::Lacking,
            format!("{free} free for the cache"),
            format!("{ROOM} free in {}; or set PODMIRE_CACHE", cache.display()),
        ),
        check(
            mirror.is_ok(),
            Health::Lacking,
            "a Debian mirror is known",
            "a Debian mirror; install debootstrap, whose default will do, or set PODMIRE_DEBIAN_MIRROR",
        ),
    ]
}

/// How many clusters the limit on inotify instances has room for, beside the host's own use.
pub fn clusters_by_inotify() -> usize {
    const FOR_THE_HOST: usize = 32;
    const FOR_A_CLUSTER: usize = 12;
    let limit = read("/proc/sys/fs/inotify/max_user_instances")
        .trim()
        .parse::<usize>();
    limit.unwrap_or(usize::MAX).saturating_sub(FOR_THE_HOST) / FOR_A_CLUSTER
}

pub fn examine() -> Vec<(Health, String)> {
    let (privileged, docker) = (is_privileged(), docker::version().ok());
    let unless = |other: bool| {
        if other {
            Health::Limited
        } else {
            Health::Lacking
        }
    };
    let missing: Vec<&str> = ["overlay", "bridge", "veth", "nf_tables"]
        .into_iter()
        .filter(|name| !has_module(name))
        .collect();
    let clusters = clusters_by_inotify();
    let mut checks = vec![
        check(
            privileged,
            unless(docker.is_some()),
            "root: `local` needs no Docker",
            "not a privileged root, so `local` needs Docker; or use sudo",
        ),
        check(
            docker.is_some(),
            unless(privileged),
            format!("Docker {}", docker.clone().unwrap_or_default()),
            "no Docker engine answers; kind and k3s need one, as does `local` without root",
        ),
        cgroups(),
        check(
            missing.is_empty(),
            Health::Lacking,
            "kernel modules",
            format!(
                "the kernel modules {}; install your kernel's extra modules",
                missing.join(", ")
            ),
        ),
        check(
            clusters >= 16,
            Health::Limited,
            "inotify instances",
            format!(
                "inotify instances for only {clusters} clusters at once; sysctl fs.inotify.max_user_instances=512"
            ),
        ),
        check(
            Path::new("/proc/sys/net/bridge").exists(),
            Health::Limited,
            "br_netfilter",
            "br_netfilter is not loaded, and Flannel needs it; modprobe br_netfilter",
        ),
    ];
    checks.extend(cache());
    checks
}
