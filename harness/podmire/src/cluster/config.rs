//! The files and programs of a node. Providers put these pieces together.

pub mod containerd;
pub mod control_plane;
mod credentials;
pub mod crio;
pub mod flannel;
pub mod kubelet;
pub mod network;
pub mod nodes;
pub mod store;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use bytesize::ByteSize;
use podmire_protocol::paths;
use podmire_protocol::spec::{
    Control, Disk, Engine, Gate, HandlerPrograms, LogSource, Manager, NodeSpec, Program, Service,
};

use super::Plan;
use super::pki::Authority;
use crate::components;

/// The handlers that every node has. The first is the default; the second is there to be broken.
pub const HANDLERS: [&str; 2] = ["runc", "sandboxed"];

/// Where packaged programs are on a node.
pub const BIN: &str = "/usr/local/bin";

/// gVisor's shim. runc's would never learn that a container in a sandbox has ended.
pub const RUNSC_SHIM: &str = "containerd-shim-runsc-v1";

/// With `runsc` given, the second handler is gVisor.
fn gvisor(plan: &Plan) -> Option<(String, HandlerPrograms)> {
    let [runtime, shim] = ["runsc", RUNSC_SHIM].map(|name| Path::new(BIN).join(name));
    // This is the pod's namespace, with the kernel's stack. Builds up to 2024 refuse to start their own
    // on a kernel that shows `net.core.rmem_default` in every namespace.
    let flags = words("--network=host");
    plan.with.contains_key("runsc").then(|| {
        (
            HANDLERS[1].to_owned(),
            HandlerPrograms {
                runtime,
                flags,
                shim,
            },
        )
    })
}

/// A node in the making: what its agent is told, and the files that it gets.
pub struct Blueprint {
    pub spec: NodeSpec,
    /// Each file's bytes and mode, by its path on the node.
    pub files: BTreeMap<PathBuf, (Vec<u8>, u32)>,
}

impl Blueprint {
    /// A node with the usual paths, and nothing running on it yet.
    pub fn new(plan: &Plan) -> Self {
        let registry = format!("{}:{}", paths::REGISTRY_HOST, paths::REGISTRY_PORT);
        let spec = NodeSpec {
            engine: Engine::Containerd,
            engine_socket: "/run/containerd/containerd.sock".into(),
            engine_config: "/etc/containerd/config.toml".into(),
            snapshots: "/var/lib/containerd/io.containerd.snapshotter.v1.overlayfs/snapshots"
                .into(),
            import: words("ctr --namespace k8s.io images import -"),
            registry_ca: format!("/etc/containerd/certs.d/{registry}/ca.crt").into(),
            cni_bin: "/opt/cni/bin".into(),
            cni_conf: "/etc/cni/net.d".into(),
            runtime: Path::new(BIN).join(plan.stack.runtime_binary()),
            shim: Path::new(BIN).join(paths::SHIM),
            handlers: HANDLERS.map(str::to_owned).to_vec(),
            own_handlers: plan.handlers.keys().cloned().collect(),
            own_binaries: BTreeMap::new(),
            other_programs: gvisor(plan).into_iter().collect(),
            ready: Vec::new(),
            static_pods: "/etc/kubernetes/manifests".into(),
            kubelet_root: "/var/lib/kubelet".into(),
            memory: plan.memory.as_u64(),
            disks: vec![Disk {
                at: "/var/lib/kubelet".into(),
                bytes: Some(plan.disk.as_u64()),
            }],
            can_reboot: false,
            uplink: "eth0".to_owned(),
            peers: Vec::new(),
            devices: plan.devices,
            kubeconfigs: None,
            links: Vec::new(),
            network: Vec::new(),
            services: BTreeMap::new(),
            logs: BTreeMap::new(),
            programs: Vec::new(),
        };
        Self {
            spec,
            files: BTreeMap::new(),
        }
    }

    pub fn file(&mut self, path: impl Into<PathBuf>, text: impl Into<Vec<u8>>) {
        self.files.insert(path.into(), (text.into(), 0o644));
    }

    /// Gives a directory a file system of its own, of this size.
    pub fn disk(&mut self, at: impl Into<PathBuf>, bytes: Option<ByteSize>) {
        self.spec.disks.push(Disk {
            at: at.into(),
            bytes: bytes.map(|size| size.as_u64()),
        });
    }

    /// A file that only its owner can read.
    pub fn secret(&mut self, path: impl Into<PathBuf>, text: impl Into<Vec<u8>>) {
        self.files.insert(path.into(), (text.into(), 0o600));
    }

    /// Has the agent run a command line and save its log. It is `service` to the faults, if any.
    pub fn program(
        &mut self,
        line: &str,
        after: Vec<Gate>,
        service: Option<Service>,
    ) -> &mut Program {
        let argv = words(line);
        let name = argv[0].rsplit('/').next().unwrap_or_default().to_owned();
        if let Some(service) = service {
            let control = Control {
                process: format!("{name:.15}"),
                manager: Manager::Agent(name.clone()),
            };
            self.spec.services.insert(service, control);
        }
        self.spec
            .logs
            .insert(name.clone(), LogSource::Program(name.clone()));
        self.spec.programs.push(Program {
            name,
            argv,
            env: Vec::new(),
            after,
            uses_store: false,
        });
        let last = self.spec.programs.len() - 1;
        &mut self.spec.programs[last]
    }

    /// Adds what every node gets last: the user's binaries, the registry's keys and the spec.
    pub fn finish(mut self, plan: &Plan) -> Result<BTreeMap<PathBuf, (Vec<u8>, u32)>> {
        for (name, source) in &plan.with {
            let (file, is_plugin) = Plan::replaced(name).map_err(anyhow::Error::msg)?;
            let directory = if is_plugin {
                &self.spec.cni_bin
            } else {
                Path::new(BIN)
            };
            let bytes = std::fs::read(source).with_context(|| source.display().to_string())?;
            let path = directory.join(file);
            self.files.insert(path.clone(), (bytes, 0o755));
            self.spec.own_binaries.insert(name.clone(), path);
        }
        containerd::configure_gvisor(plan, &mut self)?;
        let authority = Authority::new("registry-ca")?;
        let host = paths::REGISTRY_HOST;
        self.secret(
            paths::REGISTRY_PEM,
            authority.issue(host, None, &[host])?.bundle(),
        );
        self.file(self.spec.registry_ca.clone(), authority.certificate());
        self.file(paths::SPEC, serde_json::to_vec_pretty(&self.spec)?);
        Ok(self.files)
    }
}

/// Writes a node's files below a directory of the host's.
pub fn write_files(root: &Path, files: &BTreeMap<PathBuf, (Vec<u8>, u32)>) -> Result<()> {
    files.iter().try_for_each(|(path, (bytes, mode))| {
        components::write(&components::within(root, path), bytes, *mode)
    })
}

/// An engine's configuration, with the scenario's keys laid over it.
fn with_settings(plan: &Plan, mut config: serde_json::Value) -> serde_json::Value {
    let mut settings = plan.engine_config.clone();
    if let Some(keys) = settings.shift_remove("cri") {
        kubelet::merge(&mut config["plugins"][containerd::CRI], &keys);
    }
    kubelet::merge(&mut config, &settings.into());
    config
}

/// A configuration as TOML.
pub fn toml(config: &serde_json::Value) -> Result<String> {
    Ok(::toml::to_string(config)?)
}

pub fn words(line: &str) -> Vec<String> {
    line.split_whitespace().map(str::to_owned).collect()
}

/// Where the engine finds a handler's runtime or shim: at its wrapper, unless there are none.
fn behind_wrapper(plan: &Plan, handler: &str, real: &Path) -> PathBuf {
    match plan.seams {
        true => Path::new(paths::HANDLERS)
            .join(handler)
            .join(real.file_name().unwrap_or_default()),
        false => real.to_owned(),
    }
}

/// Where the engine finds CNI plugins.
fn plugin_directory<'a>(plan: &Plan, node: &'a NodeSpec) -> &'a Path {
    if plan.seams {
        Path::new(paths::CNI_WRAPPERS)
    } else {
        &node.cni_bin
    }
}
