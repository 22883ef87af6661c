//! After the last heal, every node and pod must become healthy, but for the pods that the steps
//! themselves expect to be broken.

use std::time::Duration;

use futures::StreamExt;
use k8s_openapi::api::core::v1::{Node, Pod};
use kube::ResourceExt;
use tokio::time::{Instant, timeout_at};

use super::audit::Baseline;
use super::timeline::Clock;
use crate::cluster::{Running, World, status};
use crate::outcome::rounded;
use crate::scenario::State;
use crate::scenario::condition::{Amount, Condition, Expectation, Pods, Test};
use crate::{Error, Result, settings};

const PATIENCE_SECONDS: u64 = 60;
/// For a pod that has not been tried again yet. The kubelet backs off for up to five minutes.
const BACK_OFF_SECONDS: u64 = 330;
/// A container that crashes is Ready for a moment at each start.
const STEADY: Duration = Duration::from_secs(2);

/// What an expectation that held says of some pods.
enum Word {
    /// Whether they are broken.
    Pods(Pods, bool),
    /// They have failed, and no heal undoes that.
    Ended(Pods),
    /// The Job of this name has.
    JobFailed(String),
}

pub struct Recovery {
    clock: Clock,
    healed: f64,
    /// When the first expectation that waited after the heal came to hold.
    awaited: Option<f64>,
    words: Vec<Word>,
}

fn is_sound(state: State) -> bool {
    matches!(
        state,
        State::Ready | State::Running | State::Succeeded | State::Gone | State::Present
    )
}

/// The pods that a condition is about, and the state that it finds them in.
fn claim(condition: &Condition) -> Option<(Pods, State)> {
    match condition {
        Condition::Pods {
            pods,
            state,
            amount: Some(Amount::Exactly(0)),
            ..
        } => is_sound(*state).then(|| (pods.clone(), State::NotReady)),
        Condition::Pods {
            amount: Some(Amount::AtLeast(0)),
            ..
        }
        | Condition::Pods {
            state: State::Ready,
            amount: Some(_),
            ..
        } => None,
        Condition::Pods { pods, state, .. } => Some((pods.clone(), *state)),
        Condition::Object {
            kind,
            name,
            namespace,
            test,
        } if ["pod", "pods"].contains(&kind.to_lowercase().as_str()) => {
            let word = match test {
                Test::Condition { status, .. } => status.clone(),
                Test::Value {
                    equals: Some(value),
                    ..
                } => value.to_string().replace('"', ""),
                _ => return None,
            };
            let state = if word.eq_ignore_ascii_case("false") {
                State::NotReady
            } else {
                State::of_a_pod(&word)?
            };
            Some((
                Pods {
                    name: Some(name.clone()),
                    namespace: namespace.clone(),
                    ..Pods::default()
                },
                state,
            ))
        }
        _ => None,
    }
}

impl Recovery {
    pub fn new(clock: Clock, healed: f64) -> Self {
        Self {
            clock,
            healed,
            awaited: None,
            words: Vec::new(),
        }
    }

    /// Takes each expectation in turn. One that came after the last heal has the time of its end.
    pub fn allow_for(&mut self, expectation: &Expectation, ended: Option<f64>) {
        // A cluster can look healthy and still lack what the fault held back, such as a new revision.
        // With no `within`, a step waits for nothing: it may assert that the harm lasts.
        let held = ended.filter(|_| expectation.within.is_some());
        self.awaited = self
            .awaited
            .or(held.map(|end| end - expectation.lasts.unwrap_or_default().as_secs_f64()));
        self.words.extend(
            match (&expectation.condition, claim(&expectation.condition)) {
                (_, Some((pods, State::Failed | State::Evicted))) => Some(Word::Ended(pods)),
                (_, Some((pods, State::Ready))) => Some(Word::Pods(pods, false)),
                (_, Some((pods, state))) if ended.is_some() && !is_sound(state) => {
                    Some(Word::Pods(pods, true))
                }
                (
                    Condition::Object {
                        name,
                        test: Test::Condition { kind, .. },
                        ..
                    },
                    _,
                ) if kind.eq_ignore_ascii_case("failed") => Some(Word::JobFailed(name.clone())),
                _ => None,
            },
        );
    }

    /// The last word on a pod counts.
    fn excuses(&self, pod: &Pod) -> bool {
        let has_failed =
            status::phase(pod) == "Failed" && pod.metadata.deletion_timestamp.is_none();
        let last = self.words.iter().rev().find_map(|word| match word {
            Word::Pods(pods, broken) => {
                (pods.has(pod) && (*broken || !has_failed)).then_some(*broken)
            }
            Word::Ended(pods) => (has_failed && pods.has(pod)).then_some(true),
            Word::JobFailed(job) => pod
                .owner_references()
                .iter()
                .any(|owner| owner.name == *job)
                .then_some(true),
        });
        last.unwrap_or(false)
    }

    fn broken<'a>(&self, world: &'a World, baseline: &Baseline) -> Vec<&'a Pod> {
        let pods = world.pods.values().map(AsRef::as_ref);
        pods.filter(|pod| {
            status::is_broken(pod, world) && !self.excuses(pod) && !baseline.was_broken(pod)
        })
        .collect()
    }

    /// Whether the kubelet has yet to try a pod again that it was backing off from at the heal.
    fn is_untried(&self, pod: &Pod, cluster: &Running) -> bool {
        let name = status::qualified(pod.metadata.namespace.as_deref(), &pod.name_any());
        let history = cluster.observer.history();
        let mut since = history
            .iter()
            .filter(|change| change.subject == name && self.clock.at(change.at) > self.healed);
        let backs_off = status::reasons(pod)
            .any(|reason| ["CrashLoopBackOff", "ImagePullBackOff"].contains(&reason));
        let has_been_hit = history.iter().any(|change| {
            change.subject == name
                && change.text.contains("BackOff")
                && self.clock.at(change.at) <= self.healed
        });
        backs_off && has_been_hit && !since.any(|change| change.text.starts_with("Normal Pull"))
    }

    /// Waits for health, and gives the seconds from the heal to it; none if a pod is left broken on purpose.
    pub async fn await_on(&self, cluster: &Running, baseline: &Baseline) -> Result<Option<f64>> {
        let (began, mut worlds) = (Instant::now(), cluster.observer.worlds().boxed());
        let is_known = |world: &World| world.knows::<Pod>() && world.knows::<Node>();
        let is_well = |world: &World| {
            is_known(world)
                && status::ailing_node(world).is_none()
                && self.broken(world, baseline).is_empty()
        };
        let (mut limit, longest) = (
            settings::seconds(PATIENCE_SECONDS),
            settings::seconds(BACK_OFF_SECONDS),
        );
        let mut well_since = cluster
            .observer
            .health()
            .last()
            .filter(|(_, healthy)| *healthy)
            .map(|(at, _)| {
                let steady_for = self.clock.now() - self.clock.at(*at).max(self.healed);
                began
                    - Duration::try_from_secs_f64(steady_for)
                        .unwrap_or_default()
                        .min(STEADY)
            });
        let mut last_ill = cluster.observer.now();
        loop {
            let until = well_since.map_or(began + limit, |since| since + STEADY);
            match timeout_at(until, worlds.next()).await {
                Ok(Some(world)) if is_well(&world) => {
                    well_since = well_since.or(Some(Instant::now()))
                }
                Ok(Some(world)) => (well_since, last_ill) = (None, world),
                _ if well_since.is_some() => break,
                _ if limit < longest
                    && self
                        .broken(&last_ill, baseline)
                        .iter()
                        .any(|pod| self.is_untried(pod, cluster)) =>
                {
                    limit += settings::seconds(10)
                }
                _ => {
                    cluster.answers(settings::seconds(5)).await.map_err(|why| {
                        Error::inconclusive(format!(
                            "cannot tell whether the cluster recovered: {why}"
                        ))
                    })?;
                    return Err(self.failure(&last_ill, baseline, limit));
                }
            }
        }
        cluster.answers(settings::seconds(20)).await?;
        let healthy = self
            .clock
            .first_healthy(cluster, self.awaited.unwrap_or(self.healed));
        Ok(healthy.map(|at| rounded(at - self.healed)))
    }

    fn failure(&self, world: &World, baseline: &Baseline, limit: Duration) -> Error {
        let limit = humantime::format_duration(limit);
        let each = self
            .broken(world, baseline)
            .into_iter()
            .map(|pod| format!("{} is {}", pod.name_any(), status::pod_summary(pod)));
        let pods = each.collect::<Vec<String>>().join("; ");
        match status::ailing_node(world) {
            Some(node) => Error::failed(format!("the node did not recover within {limit}: {node}")),
            None if pods.is_empty() => Error::inconclusive(
                "cannot tell whether the cluster recovered: its watches are down",
            ),
            None => Error::failed(format!(
                "a pod did not recover within {limit}: {pods}\n  if that is meant, expect it after the last heal"
            )),
        }
    }
}
