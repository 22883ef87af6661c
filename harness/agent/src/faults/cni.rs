use anyhow::Result;
use podmire_protocol::faults::Cni;

use crate::call::{Call, Outcome, Seam};
use crate::fault::{Active, Fault};
use crate::paths;

/// Plugins that are called beside the one that gives the pod its interface.
const HELPERS: [&str; 8] = [
    "loopback",
    "portmap",
    "bandwidth",
    "firewall",
    "tuning",
    "sbr",
    "vrf",
    paths::POD_LOOKUP,
];

impl Fault for Cni {
    fn intercept(&self, fault: &Active, call: &Call) -> Result<Outcome> {
        let plugin = call.path.as_deref().map(paths::name_of).unwrap_or_default();
        let chosen = self
            .plugin
            .as_ref()
            .map_or(!HELPERS.contains(&plugin), |name| name == plugin);
        let command = format!("{:?}", self.call).to_uppercase();
        fault.act_on(call, chosen && call.is(Seam::Cni, &command))
    }
}
