use anyhow::Result;
use podmire_protocol::faults::OciInitKilled;

use crate::call::{Call, Outcome, Seam};
use crate::fault::{Active, Fault};

impl Fault for OciInitKilled {
    fn intercept(&self, fault: &Active, call: &Call) -> Result<Outcome> {
        let fires = call.is(Seam::Oci, "create") && fault.fires_on(call)?;
        Ok(if fires {
            Outcome::KillChild
        } else {
            Outcome::Pass
        })
    }
}
