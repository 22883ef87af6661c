//! The values of an expectation's `is`.

use schemars::JsonSchema;
use serde::Serialize;

use super::Mistake;

/// A state of a pod, a node or a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub enum State {
    /// Of a pod or a node. A pod that is being deleted is not.
    Ready,
    /// Of a pod or a node: it is there, and not Ready.
    NotReady,
    /// No such pod, object or file exists.
    Gone,
    /// Such a pod, object or file exists.
    Present,
    /// The pod's deletion has been asked for.
    Terminating,
    /// The pod's phase.
    Pending,
    /// The pod's phase.
    Running,
    /// The pod's phase.
    Succeeded,
    /// The pod's phase.
    Failed,
    /// The kubelet has evicted the pod.
    Evicted,
    /// A container waits for its sandbox.
    ContainerCreating,
    /// A container could not be created.
    CreateContainerError,
    /// A container could not be started, now or in its last run.
    StartError,
    /// A container waits for its next restart.
    CrashLoopBackOff,
    /// A container was killed for memory, now or in its last run.
    #[serde(rename = "OOMKilled")]
    OomKilled,
    /// A container's image cannot be pulled: `ErrImagePull` or `ImagePullBackOff`.
    ImagePullBackOff,
    /// The node's condition.
    MemoryPressure,
    /// The node's condition.
    DiskPressure,
    /// The node's condition.
    #[serde(rename = "PIDPressure")]
    PidPressure,
}

impl State {
    pub(super) const OF_FILES: &[Self] = &[Self::Gone, Self::Present];
    pub(super) const OF_NODES: &[Self] = &[
        Self::Ready,
        Self::NotReady,
        Self::MemoryPressure,
        Self::DiskPressure,
        Self::PidPressure,
    ];
    pub(super) const OF_PODS: &[Self] = &[
        Self::Ready,
        Self::NotReady,
        Self::Gone,
        Self::Present,
        Self::Terminating,
        Self::Pending,
        Self::Running,
        Self::Succeeded,
        Self::Failed,
        Self::Evicted,
        Self::ContainerCreating,
        Self::CreateContainerError,
        Self::StartError,
        Self::CrashLoopBackOff,
        Self::OomKilled,
        Self::ImagePullBackOff,
    ];

    pub(crate) fn name(self) -> String {
        serde_json::json!(self)
            .as_str()
            .unwrap_or_default()
            .to_owned()
    }

    /// The state of a pod that has this name.
    pub(crate) fn of_a_pod(name: &str) -> Option<Self> {
        Self::among(Self::OF_PODS, name).ok()
    }

    pub(super) fn among(known: &[Self], text: &str) -> Result<Self, Mistake> {
        known
            .iter()
            .copied()
            .find(|state| state.name().eq_ignore_ascii_case(text))
            .ok_or_else(|| {
                let known: Vec<String> = known.iter().map(|state| state.name()).collect();
                Mistake::at(
                    "is",
                    format!(
                        "unknown state `{text}`; here the states are {}",
                        known.join(", ")
                    ),
                )
            })
    }
}
