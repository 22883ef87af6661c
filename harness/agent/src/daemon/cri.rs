//! The CRI seam: whose each call is, what the faults make of it, and the record for the timeline.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use anyhow::Result;
use podmire_protocol::rule::Subject;
use podmire_protocol::spec::NodeSpec;
use podmire_protocol::{CriCall, cri};

use crate::call::{Call, Outcome, Seam};
use crate::engine::messages::{self, Text};
use crate::grpc::{self, Reply};
use crate::proxy::{self, Hooks};
use crate::{faults, paths, subject};

/// The calls that a report's timeline shows, and how many it keeps.
const SHOWN: [&str; 7] = [
    "RunPodSandbox",
    "StopPodSandbox",
    "CreateContainer",
    "StartContainer",
    "StopContainer",
    "ExecSync",
    "PullImage",
];
const MOST_SHOWN: usize = 5000;

static CALLS: Mutex<Vec<CriCall>> = Mutex::new(Vec::new());

/// The calls that have changed pods so far.
pub fn calls() -> Vec<CriCall> {
    CALLS.lock().unwrap_or_else(PoisonError::into_inner).clone()
}

pub async fn serve(node: Arc<NodeSpec>) -> Result<()> {
    let hooks = Arc::new(Cri {
        default_handler: node.handlers[0].clone(),
    });
    proxy::serve(paths::CRI_PROXY.as_ref(), &node.engine_socket, hooks).await
}

struct Cri {
    default_handler: String,
}

impl Hooks for Cri {
    fn knows(&self, method: &str) -> bool {
        cri::methods().any(|known| known == method)
    }

    fn read(&self, method: &str, request: &[u8]) -> Result<Call> {
        let (id, subject) = messages::read(method, request, &self.default_handler);
        if let Some(pod) = subject.as_ref().filter(|_| method == "RunPodSandbox") {
            subject::note(pod, &pod.name())?;
        }
        Ok(Call {
            seam: Seam::Cri,
            verb: method.to_owned(),
            id,
            subject,
            path: None,
            arguments: Vec::new(),
        })
    }

    fn offer(&self, call: &Call) -> Vec<Outcome> {
        faults::offer(call)
    }

    fn replied(&self, call: &Call, reply: &Reply) -> Result<()> {
        match (
            call.verb.as_str(),
            &call.subject,
            grpc::decode(&reply.message),
        ) {
            ("RunPodSandbox" | "CreateContainer", Some(subject), Some(Text { text: id })) => {
                subject::note(subject, &id)?
            }
            ("StartContainer", ..) if reply.error().is_none() => subject::note_started(&call.id)?,
            _ => {}
        }
        faults::witness(call, reply);
        Ok(())
    }

    fn ended(&self, call: &Call, began: SystemTime, took: Duration, ok: bool) {
        let mut calls = CALLS.lock().unwrap_or_else(PoisonError::into_inner);
        if SHOWN.contains(&call.verb.as_str()) && calls.len() < MOST_SHOWN {
            calls.push(CriCall {
                method: call.verb.clone(),
                pod: call.subject.as_ref().map(Subject::name).unwrap_or_default(),
                began: began
                    .duration_since(UNIX_EPOCH)
                    .unwrap_or_default()
                    .as_secs_f64(),
                took: took.as_secs_f64(),
                ok,
            });
        }
    }
}
