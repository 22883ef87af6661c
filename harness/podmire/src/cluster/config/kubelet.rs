//! The kubelet's configuration.

use anyhow::Result;
use podmire_protocol::paths;
use podmire_protocol::spec::NodeSpec;
use serde_json::{Map, Value, json};

use crate::cluster::Plan;
use crate::settings;

/// The fields that podmire sets on every provider, and then the scenario's.
pub fn fields(plan: &Plan) -> Result<Map<String, Value>> {
    let mut fields = json!({
        "cgroupDriver": "cgroupfs",
        "cgroupRoot": "/",
        "failSwapOn": false,
        // Lowering the score needs CAP_SYS_RESOURCE, which not every host has.
        "oomScoreAdj": 0,
        // The built-in images cannot be pulled again.
        "imageGCHighThresholdPercent": 100,
        "evictionHard": {"memory.available": "200Mi", "nodefs.available": "10%"},
        // By default a node stays under pressure for five minutes after the cause is gone.
        "evictionPressureTransitionPeriod": "5s",
    });
    merge(&mut fields, &Value::Object(plan.kubelet.clone()));
    if let Some(timeout) = fields["runtimeRequestTimeout"].as_str() {
        let timeout = settings::scaled(humantime::parse_duration(timeout)?);
        fields["runtimeRequestTimeout"] = json!(format!("{}ms", timeout.as_millis()));
    }
    Ok(serde_json::from_value(fields)?)
}

/// The kubelet's complaint about one of these fields. It starts all the same, without the field.
pub fn complaint<'a>(fields: &Map<String, Value>, log: &'a str) -> Option<&'a str> {
    let mut complaints = log
        .lines()
        .filter_map(|line| line.get(line.find("unknown field")?..));
    complaints.find(|text| {
        let mut words = text.split(|c: char| !c.is_alphanumeric());
        words.any(|word| fields.contains_key(word))
    })
}

/// Lays `patch` over `base`, map by map.
pub fn merge(base: &mut Value, patch: &Value) {
    match patch.as_object().filter(|_| base.is_object()) {
        Some(entries) => entries
            .iter()
            .for_each(|(key, value)| merge(&mut base[key], value)),
        None => base.clone_from(patch),
    }
}

/// Where the kubelet finds the engine: at the proxy, unless there is none.
pub fn endpoint(plan: &Plan, node: &NodeSpec) -> String {
    let socket = match (plan.seams, plan.stack.is_crio()) {
        (true, true) => super::crio::PROXY.as_ref(),
        (true, false) => paths::CRI_PROXY.as_ref(),
        (false, _) => node.engine_socket.as_path(),
    };
    format!("unix://{}", socket.display())
}

/// The flags that lead the kubelet there. Before 1.27 there is no field for that.
pub fn flags(plan: &Plan, node: &NodeSpec) -> String {
    let remote = if plan.stack.minor() < 24 {
        " --container-runtime=remote"
    } else {
        ""
    };
    format!(
        "--v=2 --container-runtime-endpoint={}{remote}",
        endpoint(plan, node)
    )
}
