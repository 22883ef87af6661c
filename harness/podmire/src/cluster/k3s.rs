//! The `k3s` provider: k3s's own image, with the agent as its first process and `k3s server` as
//! the one program that it runs.

mod node;
#[cfg(test)]
mod tests;

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use podmire_protocol::Request;
use serde_json::json;

use super::docker::{self, container, image, keeper};
use super::state::StateDir;
use super::{Driver, Plan};
use crate::components::{self, Check};
use crate::settings;

pub const DRIVER: Driver = Driver {
    refuses,
    fetch,
    start,
    destroy: keeper::destroy,
    weight: 1,
    has_add_ons: false,
};

/// The networks that k3s has the plugins for. Its `flannel` is the one built into it.
const NETWORKS: [&str; 4] = ["bridge", "chain", "custom", "flannel"];
const KUBECONFIG: &str = "/etc/rancher/k3s/k3s.yaml";
const POLL: Duration = Duration::from_millis(200);

fn refuses(plan: &Plan) -> Option<String> {
    let is_program = |name: &&String| Plan::replaced(name).is_ok_and(|(_, plugin)| !plugin);
    let program = plan.with.keys().find(is_program).map(String::as_str);
    if plan.nodes > 1 || plan.kind_config.is_some() {
        Some("a k3s cluster has one node; use --provider kind".to_owned())
    } else if let Some(other) = plan.stack.chosen_engine_or_runtime().or(program) {
        Some(format!(
            "k3s has its components built in, and takes no other {other}"
        ))
    } else if !NETWORKS.contains(&plan.stack.cni.as_str()) {
        Some(format!("k3s has only the networks {}", NETWORKS.join(", ")))
    } else {
        None
    }
}

fn node_image(plan: &Plan) -> Result<String> {
    let pinned = || format!("rancher/k3s:v{}-k3s1", plan.stack.kubernetes);
    let name = plan.node_image.clone().unwrap_or_else(pinned);
    docker::version()?;
    image::obtain(&name)?;
    Ok(name)
}

fn fetch(plan: &Plan, check: Check) -> Result<()> {
    node_image(plan)?;
    components::agent_layer(check).map(drop)
}

fn start(plan: &Plan, state: &mut StateDir) -> Result<()> {
    let port = container::start(&node_image(plan)?, node::blueprint(plan)?, plan, state)?;
    let (node, began) = (&state.record.nodes[0], Instant::now());
    loop {
        // At first the agent does not answer, then the file is missing, then it is being written.
        let read = node.call::<Option<String>>(&Request::Read(KUBECONFIG.into()), &[]);
        if let Some(kubeconfig) = read
            .ok()
            .flatten()
            .and_then(|text| for_the_host(&text, port))
        {
            return components::write(&state.kubeconfig(), kubeconfig.as_bytes(), 0o600);
        }
        ensure!(!state.has_ended(), "its node ended: {}", state.console());
        ensure!(
            began.elapsed() < settings::seconds(120),
            "k3s wrote no {KUBECONFIG}"
        );
        std::thread::sleep(POLL);
    }
}

/// k3s's kubeconfig, led to the published port; none if it is not whole.
fn for_the_host(kubeconfig: &str, port: u16) -> Option<String> {
    let mut config = podmire_yaml::documents(kubeconfig).ok()?.pop()?;
    // This is the last line, and the file ends with a line's end.
    config
        .pointer("/users/0/user/client-key-data")
        .filter(|_| kubeconfig.ends_with('\n'))?;
    *config.pointer_mut("/clusters/0/cluster/server")? = json!(format!("https://127.0.0.1:{port}"));
    podmire_yaml::to_string(&config).ok()
}
