use anyhow::Result;

use podmire_protocol::faults::MemoryLimit;
use serde_json::json;

use crate::call::{Call, Outcome};
use crate::fault::{Active, Fault};

impl Fault for MemoryLimit {
    fn intercept(&self, fault: &Active, call: &Call) -> Result<Outcome> {
        if call.creates_container() && fault.fires_on(call)? {
            let limit = self.limit.map_or(16 << 10, |limit| limit.as_u64());
            call.edit_bundle(|config| {
                let memory = &mut config["linux"]["resources"]["memory"];
                memory["limit"] = json!(limit);
                if memory["swap"].as_i64().is_some_and(|swap| swap > 0) {
                    memory["swap"] = json!(limit);
                }
            })?;
        }
        Ok(Outcome::Pass)
    }
}
