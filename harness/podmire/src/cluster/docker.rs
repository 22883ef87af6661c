//! What the providers that use Docker share. The engine is the user's: podmire never starts one.
//!
//! All that is made for a cluster has its id as name or label. Only images are shared, and stay.

pub mod container;
pub mod image;
pub mod keeper;

use anyhow::{Context, Result};
use xshell::{Shell, cmd};

use super::config::Blueprint;
use crate::program;

/// Runs the `docker` command.
pub fn run(arguments: &[&str]) -> Result<String> {
    let shell = Shell::new()?;
    let printed = program::text(cmd!(shell, "docker {arguments...}"))?;
    Ok(printed.trim().to_owned())
}

/// The engine's version, if one answers.
pub fn version() -> Result<String> {
    run(&["version", "--format", "{{.Server.Version}}"])
        .context("no Docker engine answers; kind and k3s need one, as does `local` without root")
}

/// Makes the cluster's own network. An `--internal` one could publish no port, so the way out
/// is closed by leaving it untranslated here, and by [`drop_gateway`].
pub fn create_network(id: &str, egress: bool) -> Result<()> {
    let masquerade = format!("com.docker.network.bridge.enable_ip_masquerade={egress}");
    run(&["network", "create", "--opt", &masquerade, id]).map(drop)
}

/// Leaves a node a default route, which Kubernetes wants, that leads no further than its network.
pub fn drop_gateway(node: &mut Blueprint) {
    let route = "route replace default dev eth0";
    node.spec.network.push(route.to_owned());
}
