//! Where the agent keeps things: the places that the harness knows of, and its own.

pub use podmire_protocol::paths::*;

pub const FAULTS: &str = "/run/node/faults";
pub const TALLIES: &str = "/run/node/tallies";
pub const SUBJECTS: &str = "/run/node/subjects";
pub const SERVICES: &str = "/run/node/services";
pub const FAKES: &str = "/run/node/fakes";
pub const LOGS: &str = "/var/log";
pub const NETNS: &str = "/run/netns";
/// Where `host-local` keeps addresses: by default, and under kindnet.
pub const IPAM: [&str; 2] = ["/var/lib/cni/networks", "/run/cni-ipam-state"];
/// The name of the CNI plugin that is part of the agent.
pub const POD_LOOKUP: &str = "pod-lookup";

/// Writes a file so that a reader sees all of it or none.
pub fn publish(path: &std::path::Path, bytes: &[u8]) -> std::io::Result<()> {
    let draft = path.with_file_name(format!(".{:x}", fastrand::u64(..)));
    std::fs::write(&draft, bytes)?;
    std::fs::rename(draft, path)
}

/// The entries of a directory, sorted. One that is not there has none.
pub fn entries(directory: impl AsRef<std::path::Path>) -> Vec<std::path::PathBuf> {
    let listing = std::fs::read_dir(directory).into_iter().flatten().flatten();
    let mut paths: Vec<std::path::PathBuf> = listing.map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

/// The last part of a path.
pub fn name_of(path: &std::path::Path) -> &str {
    let name = path.file_name().and_then(|name| name.to_str());
    name.unwrap_or_default()
}
