use anyhow::Result;
use podmire_protocol::faults::Oci;

use crate::call::{Call, Outcome, Seam};
use crate::fault::{Active, Fault};

impl Fault for Oci {
    fn intercept(&self, fault: &Active, call: &Call) -> Result<Outcome> {
        fault.act_on(
            call,
            call.is(Seam::Oci, &format!("{:?}", self.call).to_lowercase()),
        )
    }
}
