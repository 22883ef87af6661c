//! Starting a node.
//!
//! 1. [`launch`] stays on the host. It makes the node's cgroups, and removes them when the node
//!    ends. It ends the node when podmire's end of a pipe closes, however podmire ended.
//! 2. [`enter`] is the node's first process. It leaves the host's namespaces and root.
//! 3. [`init`] stays as process 1. A node under Docker begins here.
//! 4. [`prepare`] makes the node safe for a kubelet. A kind node runs only this, then the daemon.
//!
//! All that a `local` node writes is in its own memory, so it goes when its last process does.

pub mod enter;
mod host_cgroups;
pub mod init;
pub mod launch;

pub mod prepare;
