//! The CRI methods that a fault can name.

/// The methods that name a sandbox by its id.
const OF_SANDBOXES: &str = "StopPodSandbox RemovePodSandbox PodSandboxStatus PodSandboxStats \
    UpdatePodSandboxResources PortForward";
/// The methods that name a container by its id, and the one that makes one in a sandbox so named.
const OF_CONTAINERS: &str = "CreateContainer StartContainer StopContainer RemoveContainer \
    ContainerStatus ContainerStats UpdateContainerResources ReopenContainerLog CheckpointContainer \
    ExecSync Exec Attach";
/// The methods that describe a pod.
const OF_PODS: &str = "RunPodSandbox PullImage";
/// The other methods with one request and one reply.
const OF_THE_NODE: &str = "ListPodSandbox ListContainers ListContainerStats ListPodSandboxStats \
    ListMetricDescriptors ListPodSandboxMetrics Status Version RuntimeConfig UpdateRuntimeConfig \
    ImageStatus ListImages RemoveImage ImageFsInfo";

/// gRPC's codes for an error, in order from 1.
pub const CODES: [&str; 16] = [
    "Canceled",
    "Unknown",
    "InvalidArgument",
    "DeadlineExceeded",
    "NotFound",
    "AlreadyExists",
    "PermissionDenied",
    "ResourceExhausted",
    "FailedPrecondition",
    "Aborted",
    "OutOfRange",
    "Unimplemented",
    "Internal",
    "Unavailable",
    "DataLoss",
    "Unauthenticated",
];

/// Every method that the proxy can intercept.
pub fn methods() -> impl Iterator<Item = &'static str> {
    [OF_PODS, OF_SANDBOXES, OF_CONTAINERS, OF_THE_NODE]
        .into_iter()
        .flat_map(|list| list.split(' '))
}

fn has(list: &str, method: &str) -> bool {
    list.split(' ').any(|known| known == method)
}

/// Whether a method's request starts with the id of a sandbox or container.
pub fn starts_with_an_id(method: &str) -> bool {
    has(OF_SANDBOXES, method) || is_of_a_container(method)
}

/// Whether a method's calls belong to one container.
pub fn is_of_a_container(method: &str) -> bool {
    has(OF_CONTAINERS, method)
}

/// Whether a method's calls belong to no pod.
pub fn is_of_the_node(method: &str) -> bool {
    has(OF_THE_NODE, method)
}
