//! What passes between podmire and the launcher of a `local` node, through its state directory.

use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

/// The file in which the launcher finds its [`Launch`].
pub const LAUNCH_FILE: &str = "launch.json";
/// Where the launcher notes its cgroups before it makes them, for whoever has to remove them.
pub const CGROUPS_FILE: &str = "cgroups.json";
/// How long the kernel gets to let go of a cgroup whose processes have ended.
const PATIENCE: Duration = Duration::from_secs(10);

/// How to start a `local` node. It lies in the cluster's state directory.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Launch {
    /// Names the node's cgroups.
    pub id: String,
    /// The node's host name.
    pub hostname: String,
    /// The directories that make up its root, topmost first.
    pub layers: Vec<PathBuf>,
    /// The limit on its memory, in bytes.
    pub memory: u64,
    /// Whether systemd has delegated the launcher's cgroup to it.
    pub delegated: bool,
}

/// The line that a launcher prints once its node is on its way.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Launched {
    /// The node's first process, as the host sees it.
    pub pid: u32,
    /// The port on the host's loopback that leads to the API server.
    pub port: u16,
}

/// The cgroups on the host that the launcher has noted.
pub fn cgroups(state: &Path) -> io::Result<Vec<PathBuf>> {
    match std::fs::read(state.join(CGROUPS_FILE)) {
        Ok(json) => Ok(serde_json::from_slice(&json)?),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Vec::new()),
        Err(error) => Err(error),
    }
}

/// Removes the cgroups of a node that has ended. The launcher does so, and podmire if that was killed.
pub fn sweep(state: &Path) -> io::Result<()> {
    let deadline = Instant::now() + PATIENCE;
    cgroups(state)?
        .iter()
        .try_for_each(|cgroup| remove(cgroup, deadline))
}

fn remove(cgroup: &Path, deadline: Instant) -> io::Result<()> {
    for entry in std::fs::read_dir(cgroup).into_iter().flatten().flatten() {
        if entry.path().is_dir() {
            remove(&entry.path(), deadline)?;
        }
    }
    while std::fs::remove_dir(cgroup).is_err() && cgroup.exists() {
        if Instant::now() > deadline {
            return Err(io::Error::other(format!(
                "cannot remove the cgroup {}",
                cgroup.display()
            )));
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    Ok(())
}
