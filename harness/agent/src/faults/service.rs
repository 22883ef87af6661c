use std::time::Duration;

use anyhow::Result;
use nix::sys::signal::Signal;
use podmire_protocol::faults::{Outage, ServiceFault};

use crate::call::{Call, Outcome, Seam};
use crate::changes;
use crate::fault::{Active, Fault};
use crate::services::Managed;

/// How far into a call the service is struck: the engine has the request, and no sandbox or
/// container is made that quickly.
const INTO_THE_CALL: Duration = Duration::from_millis(20);

fn strike(keys: &ServiceFault, fault: &Active) -> Result<()> {
    let service = Managed::of(&fault.node, keys.service)?;
    match keys.what {
        Outage::Stop => service.keep_stopped(fault.id())?,
        Outage::Pause => service.keep_paused(fault.id())?,
        Outage::Kill => drop(service.kill()),
        Outage::Restart => drop(service.signal(Signal::SIGTERM)),
    }
    Ok(())
}

impl Fault for ServiceFault {
    fn inject(&self, fault: &Active) -> Result<()> {
        let service = Managed::of(&fault.node, self.service)?;
        if self.during.is_some() {
            return Ok(());
        }
        // To keep a service down is a hit even while its manager is about to start it again.
        if service.is_running() || matches!(self.what, Outage::Stop | Outage::Pause) {
            fault.hit()?;
        }
        strike(self, fault)
    }

    fn sustain(&self, fault: &Active) -> Result<()> {
        let service = Managed::of(&fault.node, self.service)?;
        fault.patrol(|| {
            service.insist(fault.id());
            Ok(())
        })
    }

    fn intercept(&self, fault: &Active, call: &Call) -> Result<Outcome> {
        let during = self
            .during
            .as_ref()
            .is_some_and(|method| call.is(Seam::Cri, method));
        if !(during && fault.fires_on(call)?) {
            return Ok(Outcome::Pass);
        }
        let (keys, fault) = (self.clone(), fault.clone());
        Ok(Outcome::Amid(Box::new(move || {
            fault.hold(Some(INTO_THE_CALL));
            if fault.active() {
                strike(&keys, &fault)?;
            }
            // It may have been healed during the blow.
            if !fault.active() {
                changes::undo(fault.id())?;
            }
            Ok(Outcome::Pass)
        })))
    }
}
