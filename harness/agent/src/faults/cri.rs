use anyhow::Result;
use podmire_protocol::faults::{Cri, Phase};

use crate::call::{Call, Outcome, Seam};
use crate::fault::{Active, Fault};

impl Fault for Cri {
    fn intercept(&self, fault: &Active, call: &Call) -> Result<Outcome> {
        if !(call.is(Seam::Cri, &self.call) && fault.fires_on(call)?) {
            return Ok(Outcome::Pass);
        }
        let (fault, code) = (fault.clone(), self.code());
        let act = move || {
            Ok(match fault.act()? {
                Outcome::Fail(unknown, text) => Outcome::Fail(code.unwrap_or(unknown), text),
                other => other,
            })
        };
        if self.phase == Phase::Reply {
            Ok(Outcome::Afterwards(Box::new(act)))
        } else {
            act()
        }
    }
}
