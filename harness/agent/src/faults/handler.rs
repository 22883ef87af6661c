use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result, ensure};
use podmire_protocol::faults::{Handler, HandlerState};
use podmire_protocol::rule::{Target, Trigger, glob};
use podmire_protocol::spec::Engine;
use prost::Message;

use super::engine_config;
use crate::call::{Call, Outcome, Seam};
use crate::engine::messages;
use crate::fault::{Active, Fault};
use crate::grpc::Reply;
use crate::{changes, paths, process};

/// The sandboxes under way that a `no-binary` fault has met, by pod, and whether each is struck.
static UNDER_WAY: Mutex<BTreeMap<String, bool>> = Mutex::new(BTreeMap::new());

/// The handlers that the fault names. Only the built-in ones have wrappers to hang or to take away.
fn named<'a>(keys: &Handler, fault: &'a Active) -> Result<Vec<&'a String>> {
    let pattern = fault
        .injection
        .rule
        .target
        .handler
        .as_deref()
        .unwrap_or_default();
    let own = fault
        .node
        .own_handlers
        .iter()
        .filter(|_| keys.state == HandlerState::NotConfigured);
    let all: Vec<&String> = fault.node.handlers.iter().chain(own).collect();
    let named: Vec<&String> = all
        .iter()
        .copied()
        .filter(|name| glob(pattern, name))
        .collect();
    ensure!(
        !named.is_empty(),
        "the node has no handler `{pattern}` that can be broken so; it has {all:?}"
    );
    Ok(named)
}

/// Whether it fires on single sandboxes, and does not break the handler for all. The engine does
/// not start without its default handler.
fn is_narrow(keys: &Handler, fault: &Active) -> Result<bool> {
    let rule = &fault.injection.rule;
    let others = Target {
        handler: None,
        ..rule.target.clone()
    };
    let takes_the_default = keys.state == HandlerState::NotConfigured
        && named(keys, fault)?.contains(&&fault.node.handlers[0]);
    Ok(others != Target::default() || rule.trigger != Trigger::default() || takes_the_default)
}

/// The program that the engine runs first for a sandbox of this handler, and then the other.
fn binaries(fault: &Active, handler: &str) -> [PathBuf; 2] {
    let runtime = paths::name_of(&fault.node.runtime);
    let names = match fault.node.engine {
        Engine::Containerd => [paths::SHIM, runtime],
        Engine::Crio => [runtime, paths::SHIM],
    };
    names.map(|name| Path::new(paths::HANDLERS).join(handler).join(name))
}

fn rename_table(fault: &Active, handler: &str) -> Result<()> {
    let (own, former) = (handler.to_owned(), format!("former-{handler}"));
    engine_config::edit(
        fault,
        &format!("handler {handler}"),
        move |handlers, away| {
            let (from, to) = if away {
                (&own, &former)
            } else {
                (&former, &own)
            };
            let table = handlers
                .remove(from)
                .with_context(|| format!("the engine has no handler `{from}`"))?;
            handlers.insert(to.clone(), table);
            Ok(())
        },
    )
}

/// Takes the binary away for the length of one call, if that is `struck`. Sandboxes that are struck
/// and those that are spared take turns, since they share the file.
fn take_turns(fault: &Active, pod: &str, handler: &str, mut struck: bool) -> Result<Outcome> {
    let under_way = || UNDER_WAY.lock().unwrap_or_else(PoisonError::into_inner);
    // Another such fault may have met this call already.
    struck |= under_way().remove(pod).unwrap_or(false);
    process::wait_until(|| {
        let mut all = under_way();
        let is_its_turn = all.values().all(|other| *other == struck) || !fault.active();
        all.extend(is_its_turn.then(|| (pod.to_owned(), struck)));
        is_its_turn
    });
    let ([first, _], pod) = (binaries(fault, handler), pod.to_owned());
    if struck {
        changes::put_aside(&pod, first)?;
    }
    Ok(Outcome::Afterwards(Box::new(move || {
        let undone = changes::undo(&pod);
        under_way().remove(&pod);
        undone.map(|()| Outcome::Pass)
    })))
}

impl Fault for Handler {
    fn inject(&self, fault: &Active) -> Result<()> {
        for handler in named(self, fault)? {
            match self.state {
                _ if is_narrow(self, fault)? => {}
                HandlerState::Hung => {}
                HandlerState::NotConfigured => rename_table(fault, handler)?,
                HandlerState::NoBinary => binaries(fault, handler)
                    .into_iter()
                    .try_for_each(|file| changes::put_aside(fault.id(), file))?,
            }
        }
        Ok(())
    }

    fn intercept(&self, fault: &Active, call: &Call) -> Result<Outcome> {
        let starts = match (&self.state, fault.node.engine) {
            (HandlerState::Hung, Engine::Containerd) => call.is(Seam::Shim, "start"),
            (HandlerState::Hung, Engine::Crio) => call.is(Seam::Oci, "create"),
            _ => call.is(Seam::Cri, "RunPodSandbox") && is_narrow(self, fault)?,
        };
        let Some(pod) = call.subject.as_ref().filter(|_| starts) else {
            return Ok(Outcome::Pass);
        };
        if !named(self, fault)?.contains(&&pod.handler) {
            return Ok(Outcome::Pass);
        }
        match (&self.state, fault.fires_on(call)?) {
            (HandlerState::NoBinary, struck) => {
                return take_turns(fault, &pod.name(), &pod.handler, struck);
            }
            (HandlerState::NotConfigured, true) => {
                let name = format!("{}-next", pod.handler);
                return Ok(Outcome::Amend(messages::Handler { name }.encode_to_vec()));
            }
            (HandlerState::Hung, true) => fault.hold(None),
            (_, false) => {}
        }
        Ok(Outcome::Pass)
    }

    fn spoilt(&self, fault: &Active, call: &Call, reply: &Reply) -> Result<bool> {
        let Some(pod) = call.subject.as_ref().filter(|pod| fault.aims_at(Some(pod))) else {
            return Ok(false);
        };
        let fails = match self.state {
            HandlerState::Hung => false,
            HandlerState::NotConfigured => {
                call.verb == "RunPodSandbox" && reply.failed_with(&pod.handler)
            }
            HandlerState::NoBinary => {
                reply.failed_with(&format!("{}/{}/", paths::HANDLERS, pod.handler))
            }
        };
        Ok(fails && !is_narrow(self, fault)?)
    }
}
