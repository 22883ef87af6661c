//! The faults of the node's services, resources and images.

use schemars::JsonSchema;
use serde::Deserialize;

use super::keys::check_method;
use super::{About, BadKey, Keys, Meets, Reach};
use crate::rule::{Rule, Target, Trigger};
use crate::spec::Service;

/// Stops, pauses, kills or restarts one of the node's services: at once, or in the middle of a
/// CRI call for a pod.
///
/// `{fault: service, service: engine, do: kill, during: RunPodSandbox, pod: web, times: 1}`
#[derive(Clone, Deserialize, JsonSchema)]
pub struct ServiceFault {
    /// Which one.
    pub service: Service,
    /// `stop` and `pause` last until healed. After `kill` (SIGKILL) and `restart` (SIGTERM) its
    /// manager starts it again.
    #[serde(rename = "do")]
    pub what: Outage,
    /// The CRI method in the middle of which it happens. Target and trigger need this.
    pub during: Option<String>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Outage {
    Stop,
    Pause,
    Kill,
    Restart,
}

impl Keys for ServiceFault {
    fn about() -> About {
        About {
            name: "service",
            reach: Reach::Pods,
            hit: "a running service that is struck",
        }
    }

    fn check(&self, rule: &Rule) -> Result<(), BadKey> {
        let plain = rule.target == Target::default() && rule.trigger == Trigger::default();
        match &self.during {
            Some(method) => check_method("during", method),
            None => BadKey::unless(plain, "", "a target or trigger needs `during`"),
        }
    }

    fn meets(&self) -> Meets {
        self.during.as_deref().map_or(Meets::Both, Meets::of_method)
    }
}

/// Takes the node's memory until the kubelet evicts pods. It never takes more than the node's
/// size, `cluster.memory`, so give the scenario a small node.
///
/// `{fault: memory-pressure}`
#[derive(Deserialize, JsonSchema)]
pub struct MemoryPressure {}

impl Keys for MemoryPressure {
    fn about() -> About {
        About {
            name: "memory-pressure",
            reach: Reach::Node,
            hit: "the kubelet reporting the shortage, or trying to evict for it",
        }
    }

    fn appetite(&self, memory: u64, _disk: u64) -> u64 {
        memory
    }
}

/// Fills the kubelet's file system until it evicts pods. That file system is the node's own, in
/// memory, and of the size `cluster.disk`.
///
/// `{fault: disk-pressure}`
#[derive(Deserialize, JsonSchema)]
pub struct DiskPressure {
    /// The percentage that stays free. By default 5; the kubelet evicts below 10.
    pub free: Option<u8>,
}

impl Keys for DiskPressure {
    fn about() -> About {
        About {
            name: "disk-pressure",
            reach: Reach::Node,
            hit: "the kubelet reporting the shortage, or trying to evict for it",
        }
    }

    fn check(&self, _rule: &Rule) -> Result<(), BadKey> {
        let fills = self.free.is_none_or(|free| free < 100);
        BadKey::unless(fills, "free", "`free` is a percentage below 100")
    }

    fn appetite(&self, _memory: u64, disk: u64) -> u64 {
        disk
    }
}

/// Leaves no process or thread to be had, for pods and for the plugins and runtimes that set
/// them up. It lowers the limits of cgroups, so the host's own supply is untouched.
///
/// `{fault: pids-exhausted}`
#[derive(Deserialize, JsonSchema)]
pub struct PidsExhausted {}

impl Keys for PidsExhausted {
    fn about() -> About {
        About {
            name: "pids-exhausted",
            reach: Reach::Node,
            hit: "a plugin or runtime that is left no process, or a pod's fork that is refused",
        }
    }
}

/// Takes away the engine's trust in the private CA of the node's registry. That registry serves
/// busybox under any name, such as `registry.test:5443/shop/web:1`.
///
/// `{fault: registry-untrusted}`
#[derive(Deserialize, JsonSchema)]
pub struct RegistryUntrusted {}

impl Keys for RegistryUntrusted {
    fn about() -> About {
        About {
            name: "registry-untrusted",
            reach: Reach::Node,
            hit: "a pull that fails on the certificate",
        }
    }
}

/// Removes the sandbox image from containerd, which has nowhere to pull it from.
///
/// `{fault: sandbox-image-gone}`
#[derive(Deserialize, JsonSchema)]
pub struct SandboxImageGone {}

impl Keys for SandboxImageGone {
    fn about() -> About {
        About {
            name: "sandbox-image-gone",
            reach: Reach::Node,
            hit: "a sandbox that fails for want of the image",
        }
    }
}
