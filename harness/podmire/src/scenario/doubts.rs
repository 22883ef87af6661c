//! What a step may say, and should not: it cannot fail, or it cannot match.

use serde_json::{Value, json};

use super::step::Step;

/// The keys that choose something by its name, in which no kind of space can be.
const NAMES: [&str; 8] = [
    "pod",
    "node",
    "namespace",
    "container",
    "handler",
    "name",
    "event",
    "log",
];

/// `written` is the map that `step` was read from.
pub fn of(step: &Step, written: &Value) -> Vec<String> {
    let mut doubts = match step {
        Step::Inject(inject) => inject.fault.doubts(),
        _ => Vec::new(),
    };
    let keys = match step {
        Step::Apply(_) => None,
        _ => written
            .as_object()
            .and_then(|verbs| verbs.values().next()?.as_object()),
    };
    for (key, value) in keys.into_iter().flatten() {
        let text = value.as_str().unwrap_or_default();
        let doubt = match key.as_str() {
            "at-least" if *value == json!(0) => "`at-least: 0` always holds".to_owned(),
            "restarts" if value.as_i64().is_some_and(|least| least <= 0) => {
                format!("`restarts: {value}` always holds, since it means at least so many")
            }
            "contains" | "stdout" | "stderr" if *value == json!("") => {
                format!("any text contains an empty `{key}`")
            }
            "contains" | "stdout" | "stderr" if text.contains('\u{a0}') => {
                format!("`{key}` has a no-break space (U+00A0)")
            }
            name if NAMES.contains(&name) && text.contains('\u{a0}') => {
                format!("`{key}` has a no-break space (U+00A0), and so matches nothing")
            }
            name if NAMES.contains(&name)
                && (*value == json!("") || text.contains(char::is_whitespace)) =>
            {
                format!("`{key}` is empty or has a space, and so matches nothing")
            }
            _ => continue,
        };
        doubts.push(doubt);
    }
    doubts
}
