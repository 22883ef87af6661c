//! The pods and events that a step means.

use k8s_openapi::api::core::v1::{Event, Pod};
use kube::ResourceExt;
use podmire_protocol::rule::name_matches;

use crate::cluster::{self, World, status};
use crate::scenario::condition::{About, Pods};

impl Pods {
    fn named(&self, namespace: Option<&str>, name: &str, node: &str) -> bool {
        self.name
            .as_ref()
            .is_none_or(|pattern| name_matches(pattern, name, node))
            && self
                .namespace
                .as_deref()
                .is_none_or(|wanted| Some(wanted) == namespace)
            && self
                .node
                .as_ref()
                .is_none_or(|pattern| cluster::is_called(node, pattern))
    }

    pub fn has(&self, pod: &Pod) -> bool {
        let labelled = self
            .label
            .as_ref()
            .is_none_or(|label| label.matches(pod.labels()));
        labelled
            && self.named(
                pod.metadata.namespace.as_deref(),
                &pod.name_any(),
                status::node_of(pod),
            )
    }

    pub fn among<'a>(&self, world: &'a World) -> Vec<&'a Pod> {
        world
            .pods
            .values()
            .map(AsRef::as_ref)
            .filter(|pod| self.has(pod))
            .collect()
    }
}

impl About {
    pub fn events<'a>(&self, world: &'a World) -> Vec<&'a Event> {
        let concerns = |event: &Event| {
            let object = &event.involved_object;
            let (kind, name) = (
                object.kind.as_deref(),
                object.name.as_deref().unwrap_or_default(),
            );
            let node = event
                .source
                .as_ref()
                .and_then(|source| source.host.as_deref())
                .unwrap_or_default();
            match self {
                Self::Nodes(pattern) => kind == Some("Node") && cluster::is_called(name, pattern),
                // An event has no labels, so its pod must still be there.
                Self::Pods(pods) if pods.label.is_some() => {
                    kind == Some("Pod")
                        && pods.among(world).iter().any(|pod| pod.name_any() == name)
                }
                Self::Pods(pods) => {
                    kind == Some("Pod") && pods.named(object.namespace.as_deref(), name, node)
                }
            }
        };
        let mut events: Vec<&Event> = world
            .events
            .values()
            .map(AsRef::as_ref)
            .filter(|event| concerns(event))
            .collect();
        events.sort_by_key(|event| status::version(*event));
        events
    }
}
