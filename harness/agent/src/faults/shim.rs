use anyhow::Result;
use podmire_protocol::faults::Shim;

use crate::call::{Call, Outcome, Seam};
use crate::fault::{Active, Fault};

impl Fault for Shim {
    fn intercept(&self, fault: &Active, call: &Call) -> Result<Outcome> {
        fault.act_on(call, call.is(Seam::Shim, "start"))
    }
}
