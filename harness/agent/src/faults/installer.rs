use anyhow::Result;
use podmire_protocol::faults::{How, Installer};
use serde_json::{Value, json};

use crate::call::{Call, Outcome};
use crate::fault::{Active, Fault};

/// How many bytes of a file an installer gets to write before it dies halfway.
const HALFWAY: u64 = 64;

fn make_volumes_read_only(config: &mut Value) {
    for mount in config["mounts"].as_array_mut().into_iter().flatten() {
        let target = mount["destination"].as_str().unwrap_or_default();
        let is_volume = mount["type"] == "bind" && !target.starts_with("/dev");
        if let Some(options) = mount["options"].as_array_mut().filter(|_| is_volume) {
            options.retain(|option| option != "rw");
            options.push(json!("ro"));
        }
    }
}

fn limit_file_size(config: &mut Value) {
    let limits = &mut config["process"]["rlimits"];
    let mut all: Vec<Value> = limits.as_array().cloned().unwrap_or_default();
    all.push(json!({"type": "RLIMIT_FSIZE", "soft": HALFWAY, "hard": HALFWAY}));
    *limits = all.into();
}

impl Fault for Installer {
    fn intercept(&self, fault: &Active, call: &Call) -> Result<Outcome> {
        if call.creates_container() && fault.fires_on(call)? {
            call.edit_bundle(match self.how {
                How::ReadOnly => make_volumes_read_only,
                How::Halfway => limit_file_size,
            })?;
        }
        Ok(Outcome::Pass)
    }
}
