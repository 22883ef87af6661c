//! containerd's configuration, in version 2 of its format, which 1.6 to 2.x all read.

use anyhow::Result;
use podmire_protocol::paths;
use podmire_protocol::spec::{NodeSpec, Service};
use serde_json::{Map, Value, json};

use super::{Blueprint, RUNSC_SHIM, behind_wrapper, plugin_directory};
use crate::cluster::Plan;

/// The tables that put the wrappers in place. They can stand alone, or patch another's config.
pub fn cri_tables(plan: &Plan, node: &NodeSpec) -> Value {
    let mut runtimes = Map::new();
    for handler in &node.handlers {
        let table = json!({
            "runtime_type": "io.containerd.runc.v2",
            "runtime_path": behind_wrapper(plan, handler, &node.shim),
            "options": {"BinaryName": behind_wrapper(plan, handler, &node.runtime), "SystemdCgroup": false},
        });
        let is_gvisors = node
            .other_programs
            .get(handler)
            .is_some_and(|other| other.shim.ends_with(RUNSC_SHIM));
        // That shim takes none of runc's options, and finds `runsc` by itself.
        let gvisors = json!({"runtime_type": "io.containerd.runsc.v1", "runtime_path": table["runtime_path"]});
        runtimes.insert(handler.clone(), if is_gvisors { gvisors } else { table });
    }
    for (name, handler) in &plan.handlers {
        runtimes.insert(name.clone(), json!({"runtime_type": handler.kind}));
    }
    json!({"plugins": {"io.containerd.grpc.v1.cri": {
        "sandbox_image": paths::PAUSE_IMAGE,
        // Lowering a score needs CAP_SYS_RESOURCE, which not every host has.
        "restrict_oom_score_adj": true,
        // A profile that the node loaded would be loaded on the host.
        "disable_apparmor": true,
        "cni": {"bin_dir": plugin_directory(plan, node), "conf_dir": node.cni_conf},
        "registry": {"config_path": node.registry_ca.ancestors().nth(2)},
        "containerd": {"runtimes": runtimes},
    }}})
}

/// Writes a whole configuration: these top-level keys, and [`cri_tables`].
pub fn configure(plan: &Plan, node: &mut Blueprint, mut keys: Value) -> Result<()> {
    keys["version"] = 2.into();
    keys["plugins"] = cri_tables(plan, &node.spec)["plugins"].take();
    node.file(node.spec.engine_config.clone(), super::toml(&keys)?);
    Ok(())
}

/// Has the agent run containerd.
pub fn install(plan: &Plan, node: &mut Blueprint) -> Result<()> {
    // These probe the host's kernel, and would load its modules.
    let unused = ["aufs", "btrfs", "zfs", "devmapper"]
        .map(|name| format!("io.containerd.snapshotter.v1.{name}"));
    configure(plan, node, json!({"disabled_plugins": unused}))?;
    // An overlay cannot lie on the overlay that is the node's root.
    node.spec
        .tmpfs
        .push(("/var/lib/containerd".into(), plan.memory.as_u64()));
    node.program("containerd", Vec::new(), Some(Service::Engine));
    Ok(())
}
