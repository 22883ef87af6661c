//! Looking whether a condition holds, again and again.

use std::time::Duration;

use anyhow::Result;
use futures::stream::{self, BoxStream, StreamExt};
use k8s_openapi::api::core::v1::{Event, Node, Pod};
use kube::api::DynamicObject;
use kube::runtime::watcher;
use podmire_protocol::{Inventory, Request};

use super::look::{Look, at_events, at_nodes, at_object, at_pods, counted, listed};
use super::session::Session;
use crate::cluster;
use crate::scenario::condition::Condition;

/// How often the node is asked about what cannot be watched.
const POLL: Duration = Duration::from_millis(50);

impl Session {
    /// A look now, and another at each change. There is none to be had while a watch is down.
    pub(super) async fn looks<'a>(
        &'a self,
        condition: &'a Condition,
    ) -> Result<BoxStream<'a, Result<Option<Look>>>> {
        let worlds = self.cluster.observer.worlds();
        Ok(match condition {
            Condition::Pods {
                pods,
                state,
                restarts,
                amount,
            } => worlds
                .map(|world| {
                    Ok(world
                        .knows::<Pod>()
                        .then(|| at_pods(&pods.among(&world), *state, *restarts, *amount)))
                })
                .boxed(),
            Condition::Nodes { nodes, state } => worlds
                .map(|world| {
                    Ok(world
                        .knows::<Node>()
                        .then(|| at_nodes(&world, nodes, *state)))
                })
                .boxed(),
            Condition::Event {
                about,
                reason,
                contains,
                amount,
            } => worlds
                .map(|world| {
                    Ok(world
                        .knows::<Event>()
                        .then(|| at_events(&about.events(&world), reason, contains, *amount)))
                })
                .boxed(),
            Condition::Object {
                kind,
                name,
                namespace,
                test,
            } => {
                let api = self.cluster.api_of(kind, namespace.as_deref()).await?;
                // After an error a new watch begins, since one that resumes would not repeat the object.
                let watch = move || watcher::watch_object(api.clone(), name).boxed();
                let states = stream::unfold(Some(watch()), move |running| {
                    let watch = watch.clone();
                    async move {
                        let mut states = match running {
                            Some(states) => states,
                            None => {
                                tokio::time::sleep(POLL).await;
                                watch()
                            }
                        };
                        let state = states.next().await?.ok();
                        let goes_on = state.is_some();
                        Some((state, goes_on.then_some(states)))
                    }
                });
                let look = move |object: Option<DynamicObject>| {
                    self.seen().extend(object.as_ref().map(|_| name.clone()));
                    at_object(object.as_ref(), test)
                };
                states.map(move |state| Ok(state.map(look))).boxed()
            }
            _ => stream::unfold(Duration::ZERO, move |pause| async move {
                tokio::time::sleep(pause).await;
                Some((self.ask_nodes(condition).await.map(Some), POLL))
            })
            .boxed(),
        })
    }

    /// One look at a condition that only the nodes know of.
    async fn ask_nodes(&self, condition: &Condition) -> Result<Look> {
        let nodes =
            |pattern: &Option<String>| cluster::chosen(self.cluster.nodes(), pattern.as_deref());
        let mut number = 0;
        Ok(match condition {
            Condition::Log {
                node,
                log,
                contains,
                amount,
            } => {
                let names: &[&str] = match log.as_str() {
                    "engine" => &["containerd", "crio"],
                    "kubelet" => &["kubelet", "k3s"],
                    other => &[other],
                };
                for node in nodes(node)? {
                    let logs = node.logs().await?;
                    let text = names.iter().find_map(|name| logs.get(*name));
                    let text = text.ok_or_else(|| {
                        anyhow::anyhow!(
                            "the node has no log `{log}`; it has {}",
                            listed(logs.keys().cloned(), "none")
                        )
                    })?;
                    number += text.lines().filter(|line| line.contains(contains)).count();
                }
                counted(*amount, number as u64, "such lines")
            }
            Condition::Held {
                node,
                kind,
                amount,
                only_new,
            } => {
                for node in nodes(node)? {
                    let before = self
                        .baseline
                        .get()
                        .filter(|_| *only_new)
                        .and_then(|baseline| baseline.held(&node.name));
                    let now = node.ask::<Inventory>(Request::Inventory).await?;
                    number += now
                        .iter()
                        .filter(|thing| {
                            thing.0 == *kind && before.is_none_or(|before| !before.contains(thing))
                        })
                        .count();
                }
                counted(*amount, number as u64, "held")
            }
            Condition::File {
                node,
                path,
                exists,
                contains,
            } => {
                let mut look = Look {
                    holds: true,
                    seen: String::new(),
                };
                for node in nodes(node)? {
                    let text: Option<String> = node.ask(Request::Read(path.clone())).await?;
                    self.seen()
                        .extend(text.as_ref().map(|_| path.display().to_string()));
                    look.holds &= text
                        .as_ref()
                        .map_or(!exists, |text| *exists && text.contains(contains));
                    look.seen += &text
                        .map_or(format!("{} has no such file. ", node.name), |text| {
                            format!("{} has: {text:.400} ", node.name)
                        });
                }
                look
            }
            Condition::Hits { id, amount } => counted(
                *amount,
                self.hits().await?.get(id).copied().unwrap_or(0),
                "hits",
            ),
            watched => anyhow::bail!("{watched:?} is watched, not asked for"),
        })
    }
}
