//! The events and log lines that go with a failed step.

use kube::ResourceExt;

use super::evidence::Evidence;
use super::session::Session;
use crate::cluster::status;
use crate::scenario::condition::{About, Condition, Pods};

const MOST_EVENTS: usize = 8;
const MOST_LINES: usize = 4;

fn last<T>(mut all: Vec<T>, most: usize) -> Vec<T> {
    all.split_off(all.len().saturating_sub(most))
}

fn section(title: &str, lines: &[String]) -> String {
    let body: String = lines
        .iter()
        .map(|line| format!("\n    {line:.500}"))
        .collect();
    if body.is_empty() {
        body
    } else {
        format!("\n  {title}:{body}")
    }
}

fn is_complaint(line: &str) -> bool {
    line.contains("level=error")
        || line.split_whitespace().take(4).any(|word| {
            word.len() == 5 && word.starts_with(['E', 'F']) && word[1..].parse::<u16>().is_ok()
        })
}

impl Session {
    /// The latest of what concerns the condition's pods or nodes, or else any pod.
    pub(super) async fn explain(&self, condition: Option<&Condition>) -> String {
        let about = match condition {
            Some(Condition::Pods { pods, .. }) => About::Pods(pods.clone()),
            Some(Condition::Nodes { nodes, .. }) => About::Nodes(nodes.clone()),
            Some(Condition::Event { about, .. }) => about.clone(),
            _ => About::Pods(Pods::default()),
        };
        let world = self.cluster.observer.now();
        let events = last(about.events(&world), MOST_EVENTS);
        let mut names: Vec<String> = events
            .iter()
            .filter_map(|event| event.involved_object.name.clone())
            .collect();
        if let About::Pods(pods) = &about {
            names.extend(pods.among(&world).iter().map(|pod| pod.name_any()));
        }
        let events: Vec<String> = events
            .iter()
            .map(|e| format!("{}: {}", status::event_subject(e), status::event_summary(e)))
            .collect();
        let mut text = section("events", &events);
        let concerns = |line: &str| {
            matches!(about, About::Nodes(_)) || names.iter().any(|name| line.contains(name))
        };
        for (name, log) in Evidence::collect(&self.cluster)
            .await
            .unwrap_or_default()
            .logs()
        {
            let lines = log
                .lines()
                .filter(|line| is_complaint(line) && concerns(line));
            text += &section(name, &last(lines.map(str::to_owned).collect(), MOST_LINES));
        }
        text
    }
}
