//! Whether a condition holds of what was seen at one moment.

use k8s_openapi::api::core::v1::{Event, Pod};
use kube::ResourceExt;
use kube::api::DynamicObject;
use serde_json::Value;

use crate::cluster::{self, World, status};
use crate::scenario::State;
use crate::scenario::condition::{Amount, Test};

/// One look.
pub struct Look {
    pub holds: bool,
    /// What was seen, in words.
    pub seen: String,
}

fn pod_is(pod: &Pod, state: State) -> bool {
    let now = |reasons: &[&str]| status::reasons(pod).any(|reason| reasons.contains(&reason));
    let name = state.name();
    match state {
        State::Present => true,
        State::Ready => status::pod_is_ready(pod),
        State::NotReady => !status::pod_is_ready(pod),
        State::Terminating => pod.metadata.deletion_timestamp.is_some(),
        State::Pending | State::Running | State::Succeeded | State::Failed => {
            status::phase(pod) == name
        }
        State::ContainerCreating => now(&[&name, "PodInitializing"]),
        State::ImagePullBackOff => now(&[&name, "ErrImagePull"]),
        State::OomKilled | State::StartError => {
            now(&[&name]) || status::last_reasons(pod).any(|reason| reason == name)
        }
        _ => now(&[&name]),
    }
}

pub fn listed(each: impl Iterator<Item = String>, none: &str) -> String {
    Some(each.collect::<Vec<String>>().join("; "))
        .filter(|all| !all.is_empty())
        .unwrap_or_else(|| none.to_owned())
}

pub fn counted(amount: Amount, number: u64, what: &str) -> Look {
    Look {
        holds: amount.admits(number),
        seen: format!("{number} {what}"),
    }
}

pub fn at_pods(found: &[&Pod], state: State, restarts: i32, amount: Option<Amount>) -> Look {
    let so = found
        .iter()
        .filter(|pod| pod_is(pod, state) && status::restarts(pod) >= restarts)
        .count();
    let holds = match amount {
        _ if state == State::Gone => found.is_empty(),
        Some(amount) => amount.admits(so as u64),
        None => so > 0 && so == found.len(),
    };
    let each = found.iter().map(|pod| {
        format!(
            "{} is {}, with {} restarts",
            pod.name_any(),
            status::pod_summary(pod),
            status::restarts(pod)
        )
    });
    Look {
        holds,
        seen: listed(each, "no such pod"),
    }
}

pub fn at_nodes(world: &World, pattern: &str, state: State) -> Look {
    let found: Vec<_> = world
        .nodes
        .iter()
        .filter(|(name, _)| cluster::is_called(name, pattern))
        .collect();
    let holds = !found.is_empty()
        && found.iter().all(|(_, node)| match state {
            State::NotReady => !status::node_is_ready(node),
            condition => status::node_has(node, &condition.name()),
        });
    Look {
        holds,
        seen: listed(
            found
                .iter()
                .map(|(name, node)| format!("{name} is {}", status::node_summary(node))),
            "no such node",
        ),
    }
}

pub fn at_events(events: &[&Event], reason: &str, contains: &str, amount: Amount) -> Look {
    let fits = |event: &Event| {
        let (has, message) = (event.reason.as_deref(), event.message.as_deref());
        has.is_some_and(|has| has.eq_ignore_ascii_case(reason))
            && message.unwrap_or_default().contains(contains)
    };
    let fitting = events.iter().copied().filter(|event| fits(event));
    let number: i32 = fitting.map(status::event_count).sum();
    counted(amount, number.unsigned_abs().into(), "such events")
}

pub fn at_object(object: Option<&DynamicObject>, test: &Test) -> Look {
    let Some(object) = object.and_then(|object| serde_json::to_value(object).ok()) else {
        return Look {
            holds: matches!(test, Test::Exists(false)),
            seen: "no such object".to_owned(),
        };
    };
    let text = |value: &Value| {
        value
            .as_str()
            .map_or_else(|| value.to_string(), str::to_owned)
    };
    match test {
        Test::Exists(wanted) => Look {
            holds: *wanted,
            seen: "it exists".to_owned(),
        },
        Test::Condition { kind, status } => {
            let conditions = object["status"]["conditions"]
                .as_array()
                .into_iter()
                .flatten();
            let all: Vec<String> = conditions
                .map(|c| format!("{}={}", text(&c["type"]), text(&c["status"])))
                .collect();
            let holds = all
                .iter()
                .any(|condition| condition.eq_ignore_ascii_case(&format!("{kind}={status}")));
            Look {
                holds,
                seen: listed(all.into_iter(), "no conditions"),
            }
        }
        Test::Value { path, equals } => {
            let values: Vec<String> = path.query(&object).all().into_iter().map(text).collect();
            let holds = !values.is_empty()
                && equals
                    .as_ref()
                    .is_none_or(|wanted| values.iter().all(|value| *value == text(wanted)));
            Look {
                holds,
                seen: listed(values.into_iter(), "no value there"),
            }
        }
    }
}
