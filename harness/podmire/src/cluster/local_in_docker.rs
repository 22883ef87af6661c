//! The `docker` provider: the `local` node in a container, for those who have Docker and no root.

use anyhow::Result;

use super::config::{Blueprint, control_plane};
use super::docker::{self, container, image, keeper};
use super::state::StateDir;
use super::{Driver, Plan, local};
use crate::components::{self, Check, Component};

pub const DRIVER: Driver = Driver {
    refuses: local::DRIVER.refuses,
    fetch,
    start,
    destroy: keeper::destroy,
    weight: 1,
    has_add_ons: false,
};

/// The image has the packages alone, so it outlasts a change of agent.
fn node_image(plan: &Plan, parts: &[Component]) -> Result<String> {
    let layers = components::layers(parts, Check::Quick)?;
    let name = format!("podmire-node:v{}", plan.stack.kubernetes);
    image::assemble(&name, &layers, &[components::kind_node::PATH])
}

/// Without an engine it only fills the cache.
fn fetch(plan: &Plan, check: Check) -> Result<()> {
    (local::DRIVER.fetch)(plan, check)?;
    if docker::version().is_ok() {
        node_image(plan, &local::parts(plan))?;
    }
    Ok(())
}

/// As [`local::boot`].
pub fn boot(
    parts: &[Component],
    node: Blueprint,
    plan: &Plan,
    state: &mut StateDir,
) -> Result<u16> {
    docker::version()?;
    container::start(&node_image(plan, parts)?, node, plan, state)
}

fn start(plan: &Plan, state: &mut StateDir) -> Result<()> {
    let (node, access) = control_plane::blueprint(plan)?;
    let port = boot(&local::parts(plan), node, plan, state)?;
    let kubeconfig = access.kubeconfig(port)?;
    components::write(&state.kubeconfig(), kubeconfig.as_bytes(), 0o600)
}
