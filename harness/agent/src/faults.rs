//! The faults, one to a file. A type's doc comment is its entry in `docs/faults.md`.
//!
//! `balloon`, `engine_config` and `network_config` are no faults: several faults share them.

pub mod balloon;
mod cgroup_driver;
mod cni;
mod cni_config;
mod cni_credentials;
mod cni_ip_exhausted;
mod cni_plugin_missing;
mod container;
mod cpu_starved;
mod cri;
mod disk_pressure;
mod engine_config;
mod handler;
mod installer;
mod memory_limit;
mod memory_pressure;
mod memory_squeeze;
mod mount_busy;
mod netns_busy;
mod network_config;
mod oci;
mod oci_init_killed;
mod pids_exhausted;
mod registry_untrusted;
mod sandbox_image_gone;
mod service;
mod shim;
mod shim_killed;
mod snapshot_stall;

use crate::fault::Kind;
use crate::fault::Reach::{Calls, Node, Pods};

pub const KINDS: &[Kind] = &[
    Kind::of::<cni::Cni>("cni", Calls),
    Kind::of::<cni_config::CniConfig>("cni-config", Node),
    Kind::of::<cni_plugin_missing::CniPluginMissing>("cni-plugin-missing", Node),
    Kind::of::<cni_ip_exhausted::CniIpExhausted>("cni-ip-exhausted", Node),
    Kind::of::<cni_credentials::CniCredentials>("cni-credentials", Node),
    Kind::of::<cri::Cri>("cri", Calls),
    Kind::of::<snapshot_stall::SnapshotStall>("snapshot-stall", Pods),
    Kind::of::<oci::Oci>("oci", Calls),
    Kind::of::<oci_init_killed::OciInitKilled>("oci-init-killed", Pods),
    Kind::of::<shim::Shim>("shim", Calls),
    Kind::of::<shim_killed::ShimKilled>("shim-killed", Pods),
    Kind::of::<handler::Handler>("handler", Pods),
    Kind::of::<cgroup_driver::CgroupDriver>("cgroup-driver", Node),
    Kind::of::<netns_busy::NetnsBusy>("netns-busy", Pods),
    Kind::of::<mount_busy::MountBusy>("mount-busy", Pods),
    Kind::of::<memory_limit::MemoryLimit>("memory-limit", Pods),
    Kind::of::<memory_squeeze::MemorySqueeze>("memory-squeeze", Pods),
    Kind::of::<cpu_starved::CpuStarved>("cpu-starved", Pods),
    Kind::of::<container::Container>("container", Pods),
    Kind::of::<service::ServiceFault>("service", Pods),
    Kind::of::<memory_pressure::MemoryPressure>("memory-pressure", Node),
    Kind::of::<disk_pressure::DiskPressure>("disk-pressure", Node),
    Kind::of::<pids_exhausted::PidsExhausted>("pids-exhausted", Node),
    Kind::of::<registry_untrusted::RegistryUntrusted>("registry-untrusted", Node),
    Kind::of::<sandbox_image_gone::SandboxImageGone>("sandbox-image-gone", Node),
    Kind::of::<installer::Installer>("installer", Pods),
];
