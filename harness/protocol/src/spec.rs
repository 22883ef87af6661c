//! What a provider tells the agent about a node. Faults learn of the node from nothing else.

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// One node: where its files are, how its services are controlled, and what the agent starts.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct NodeSpec {
    /// The CRI implementation.
    pub engine: Engine,
    /// Where its real socket is.
    pub engine_socket: PathBuf,
    /// The file that its configuration comes from.
    pub engine_config: PathBuf,
    /// Where the engine unpacks image layers.
    pub snapshots: PathBuf,
    /// The command that loads an image archive from standard input; empty if there is none.
    pub import: Vec<String>,
    /// The file that makes the engine trust the node's registry.
    pub registry_ca: PathBuf,
    /// The real CNI plugins.
    pub cni_bin: PathBuf,
    /// The CNI configuration.
    pub cni_conf: PathBuf,
    /// The real OCI runtime.
    pub runtime: PathBuf,
    /// The real shim.
    pub shim: PathBuf,
    /// The handlers that get wrappers. The first is the default.
    pub handlers: Vec<String>,
    /// The handlers whose wrappers lead to another runtime or shim than the node's.
    #[serde(default)]
    pub other_programs: BTreeMap<String, HandlerPrograms>,
    /// What must hold, beside the images being there, before the node can run pods.
    #[serde(default)]
    pub ready: Vec<Gate>,
    /// The handlers that a scenario brings, which get none.
    #[serde(default)]
    pub own_handlers: Vec<String>,
    /// The user's binaries, by the name that `--with` gave each.
    #[serde(default)]
    pub own_binaries: BTreeMap<String, PathBuf>,
    /// The kubelet's static pod manifests.
    pub static_pods: PathBuf,
    /// The kubelet's root directory, which is the node's "disk".
    pub kubelet_root: PathBuf,
    /// The node's memory, in bytes.
    pub memory: u64,
    /// Directories that get a file system of their own.
    #[serde(default)]
    pub disks: Vec<Disk>,
    /// Whether a launcher holds its disks, and can boot it again.
    #[serde(default)]
    pub can_reboot: bool,
    /// The interface that leads to the other nodes.
    #[serde(default)]
    pub uplink: String,
    /// The names of the other nodes.
    #[serde(default)]
    pub peers: Vec<String>,
    /// How many devices its device plugin offers. With none it has no such plugin.
    #[serde(default)]
    pub devices: u16,
    /// The kubelet's kubeconfig, and one like it whose certificate has expired.
    #[serde(default)]
    pub kubeconfigs: Option<(PathBuf, PathBuf)>,
    /// Symbolic links to make, each with its target.
    pub links: Vec<(PathBuf, PathBuf)>,
    /// Arguments of `ip` commands that set up the node's network.
    pub network: Vec<String>,
    /// How to reach each service.
    pub services: BTreeMap<Service, Control>,
    /// Where each log is, by the name it is saved under.
    pub logs: BTreeMap<String, LogSource>,
    /// What the agent starts and keeps running.
    pub programs: Vec<Program>,
}

impl NodeSpec {
    /// The size of the kubelet's file system, in bytes.
    pub fn disk(&self) -> u64 {
        let own = self.disks.iter().find(|disk| disk.at == self.kubelet_root);
        own.and_then(|disk| disk.bytes).unwrap_or(0)
    }
}

/// A file system in the node's memory.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Disk {
    /// Where it is mounted.
    pub at: PathBuf,
    /// Its size. In one that has none, no space can be reserved ahead of its use.
    pub bytes: Option<u64>,
}

/// How a node's own controllers reach the API server.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ApiAccess {
    /// The address of the service `kubernetes`.
    pub server: SocketAddr,
    /// The server's authority, in PEM.
    pub authority: String,
    /// The client's certificate and key, in PEM.
    pub identity: String,
}

/// What one handler runs.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct HandlerPrograms {
    /// Its OCI runtime.
    pub runtime: PathBuf,
    /// What comes before the arguments of each call to that.
    pub flags: Vec<String>,
    /// Its shim.
    pub shim: PathBuf,
}

/// A CRI implementation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Engine {
    /// containerd, of any version.
    Containerd,
    /// CRI-O.
    Crio,
}

/// A long-running part of the node.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum Service {
    /// The kubelet.
    Kubelet,
    /// containerd or CRI-O.
    Engine,
    /// The API server.
    Apiserver,
    /// The daemon that the CNI plugin calls. The `dhcp` network has one.
    CniAgent,
}

/// A service's process, and what keeps it running.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Control {
    /// The process's name as the kernel has it, at most 15 bytes.
    pub process: String,
    /// What restarts it.
    pub manager: Manager,
}

/// What starts a service again when it has ended.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Manager {
    /// The agent, as the [`Program`] of this name.
    Agent(String),
    /// systemd, as this unit.
    Systemd(String),
    /// The kubelet, from this manifest.
    StaticPod(PathBuf),
}

/// Where a log is read from.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum LogSource {
    /// The output of the [`Program`] of this name.
    Program(String),
    /// The journal of this unit.
    Journal(String),
    /// A file.
    File(PathBuf),
}

/// A program that the agent keeps running.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Program {
    /// Names its log.
    pub name: String,
    /// Its command line.
    pub argv: Vec<String>,
    /// More of its environment.
    pub env: Vec<(String, String)>,
    /// What must hold before it first starts. Programs that start too early back off for seconds.
    pub after: Vec<Gate>,
    /// Whether it then waits for etcd, which is given the keys of [`crate::paths::SAVED_STORE`] if there are any.
    #[serde(default)]
    pub uses_store: bool,
}

/// Something a program waits for.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Gate {
    /// An address accepts connections.
    Address(SocketAddr),
    /// A file exists.
    File(PathBuf),
    /// The engine answers and has the built-in images.
    Images,
}

/// The port of the API server inside a node.
pub const API_PORT: u16 = 6443;
/// The name of the CSI driver that every node has.
pub const CSI_DRIVER: &str = "local.csi.example.com";
/// The resource of the node's device plugin.
pub const DEVICE: &str = "example.com/widget";
/// The name of the interface that has a `local` node's address.
pub const UPLINK: &str = "node0";
