//! What state a pod or node is in, in kubectl's words.

use k8s_openapi::api::core::v1::{ContainerStatus, Event, Node, Pod};
use kube::ResourceExt;

use super::World;

pub fn qualified(namespace: Option<&str>, name: &str) -> String {
    namespace.map_or_else(
        || name.to_owned(),
        |namespace| format!("{namespace}/{name}"),
    )
}

/// An object's resource version. On etcd it is a number that only grows.
pub fn version(object: &impl ResourceExt) -> u64 {
    object
        .resource_version()
        .and_then(|version| version.parse().ok())
        .unwrap_or_default()
}

pub fn containers(pod: &Pod) -> impl Iterator<Item = &ContainerStatus> {
    let lists = pod
        .status
        .iter()
        .flat_map(|status| [&status.init_container_statuses, &status.container_statuses]);
    lists.flatten().flatten()
}

pub fn node_of(pod: &Pod) -> &str {
    pod.spec
        .as_ref()
        .and_then(|spec| spec.node_name.as_deref())
        .unwrap_or_default()
}

pub fn phase(pod: &Pod) -> &str {
    pod.status
        .as_ref()
        .and_then(|status| status.phase.as_deref())
        .unwrap_or("Pending")
}

pub fn pod_is_ready(pod: &Pod) -> bool {
    let mut conditions = pod
        .status
        .iter()
        .flat_map(|status| status.conditions.iter().flatten());
    pod.metadata.deletion_timestamp.is_none()
        && conditions.any(|c| c.type_ == "Ready" && c.status == "True")
}

/// Why the pod was stopped, and why each container waits or has ended.
pub fn reasons(pod: &Pod) -> impl Iterator<Item = &str> {
    let states = containers(pod).filter_map(|container| container.state.as_ref());
    let of_containers = states.filter_map(|state| {
        let waiting = state
            .waiting
            .as_ref()
            .and_then(|waiting| waiting.reason.as_deref());
        waiting.or(state
            .terminated
            .as_ref()
            .and_then(|ended| ended.reason.as_deref()))
    });
    pod.status
        .iter()
        .filter_map(|status| status.reason.as_deref())
        .chain(of_containers)
}

/// Why each container's previous run ended.
pub fn last_reasons(pod: &Pod) -> impl Iterator<Item = &str> {
    containers(pod).filter_map(|container| {
        container
            .last_state
            .as_ref()?
            .terminated
            .as_ref()?
            .reason
            .as_deref()
    })
}

pub fn restarts(pod: &Pod) -> i32 {
    containers(pod)
        .map(|container| container.restart_count)
        .sum()
}

/// One word for a pod, much like the STATUS column of `kubectl get pods`.
pub fn pod_summary(pod: &Pod) -> String {
    let word = match () {
        () if pod.metadata.deletion_timestamp.is_some() => "Terminating",
        () if pod_is_ready(pod) => "Ready",
        () => reasons(pod)
            .find(|reason| *reason != "Completed")
            .unwrap_or(phase(pod)),
    };
    word.to_owned()
}

pub fn node_has(node: &Node, condition: &str) -> bool {
    let mut conditions = node
        .status
        .iter()
        .flat_map(|status| status.conditions.iter().flatten());
    conditions.any(|c| c.type_ == condition && c.status == "True")
}

pub fn node_is_ready(node: &Node) -> bool {
    node_has(node, "Ready")
}

/// Whether a node has a taint for one of its conditions, so that no pod is scheduled there.
pub fn node_is_shunned(node: &Node) -> bool {
    let mut taints = node
        .spec
        .iter()
        .flat_map(|spec| spec.taints.iter().flatten());
    taints.any(|taint| taint.key.starts_with("node.kubernetes.io/"))
}

/// `Ready` or `NotReady`, and each pressure.
pub fn node_summary(node: &Node) -> String {
    let pressures = ["MemoryPressure", "DiskPressure", "PIDPressure"]
        .into_iter()
        .filter(|p| node_has(node, p));
    let ready = if node_is_ready(node) {
        "Ready"
    } else {
        "NotReady"
    };
    [ready]
        .into_iter()
        .chain(pressures)
        .collect::<Vec<&str>>()
        .join(", ")
}

pub fn event_subject(event: &Event) -> String {
    let object = &event.involved_object;
    qualified(
        object.namespace.as_deref(),
        object.name.as_deref().unwrap_or_default(),
    )
}

pub fn event_count(event: &Event) -> i32 {
    event
        .series
        .as_ref()
        .and_then(|series| series.count)
        .or(event.count)
        .unwrap_or(1)
        .max(1)
}

pub fn event_summary(event: &Event) -> String {
    let [kind, reason, message] = [&event.type_, &event.reason, &event.message]
        .map(|text| text.as_deref().unwrap_or_default());
    match event_count(event) {
        1 => format!("{kind} {reason}: {message}"),
        count => format!("{kind} {reason} (x{count}): {message}"),
    }
}

/// A node that is not Ready or is under pressure, in words.
pub fn ailing_node(world: &World) -> Option<String> {
    world.nodes.iter().find_map(|(name, node)| {
        let state = node_summary(node);
        (state != "Ready").then(|| format!("{name} is {state}"))
    })
}

/// Whether a pod is not as it should be. One that has failed is in order if it has been replaced.
pub fn is_broken(pod: &Pod, world: &World) -> bool {
    let owner = pod
        .owner_references()
        .iter()
        .find(|owner| owner.controller == Some(true));
    let is_replaced = || {
        owner.is_some_and(|owner| {
            let is_heir =
                |other: &Pod| other.owner_references().contains(owner) && phase(other) != "Failed";
            match owner.kind.as_str() {
                "Node" => false,
                // A Job may give up.
                "Job" => world.pods.values().any(|other| is_heir(other)),
                _ => true,
            }
        })
    };
    match phase(pod) {
        _ if pod.metadata.deletion_timestamp.is_some() => true,
        "Succeeded" => false,
        "Failed" => !is_replaced(),
        _ => !pod_is_ready(pod),
    }
}

/// Whether every node is known to be Ready with no pressure, and no pod to be broken.
pub fn is_healthy(world: &World) -> bool {
    world.knows::<Pod>()
        && world.knows::<Node>()
        && ailing_node(world).is_none()
        && !world.pods.values().any(|pod| is_broken(pod, world))
}
