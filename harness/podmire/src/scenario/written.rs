//! A step as its author wrote it.

use serde_json::Value;

use super::step::Step;
use super::{Mistake, Source, doubts, read};

#[derive(Clone)]
pub struct Written {
    /// Its line in its file; 0 if it is from none.
    pub line: usize,
    /// The step on one line.
    pub text: String,
    /// Whether its failure is the bug that the scenario reproduces.
    pub bug: bool,
    pub step: Step,
    /// What in it can mean nothing.
    doubts: Vec<String>,
}

impl Written {
    /// Reads a map with one verb, and perhaps `bug`. Files are found beside `source`.
    pub fn parse(value: &Value, line: usize, source: &Source) -> Result<Self, Mistake> {
        let mut value = value.clone();
        let mark = value
            .as_object_mut()
            .and_then(|keys| keys.shift_remove("bug"));
        let bug = mark
            .map_or(Ok(false), |mark| read(&mark))
            .map_err(|mistake| mistake.within("bug"))?;
        let step = Step::parse(&value, source)?;
        Ok(Self {
            line,
            text: one_line(&value),
            bug,
            doubts: doubts::of(&step, &value),
            step,
        })
    }

    /// How a message names it.
    pub fn place(&self, number: usize, file: Option<&Source>) -> String {
        let line = file
            .map(|file| format!(" ({file}:{})", self.line))
            .unwrap_or_default();
        format!(
            "step {number}{line}, {}",
            crate::diagnosis::redact(&self.text)
        )
    }

    pub fn warnings(&self, place: &str) -> Vec<String> {
        self.doubts
            .iter()
            .map(|doubt| format!("{place}: {doubt}"))
            .collect()
    }
}

/// A step in YAML's flow style, with each object shortened to its kind and name.
fn one_line(step: &Value) -> String {
    fn flow(value: &Value) -> String {
        match value {
            Value::Object(_) if value["apiVersion"].is_string() => format!(
                "{} {}",
                flow(&value["kind"]),
                flow(&value["metadata"]["name"])
            ),
            Value::Object(_) => format!("{{{}}}", one_line(value)),
            Value::Array(items) => format!(
                "[{}]",
                items.iter().map(flow).collect::<Vec<String>>().join(", ")
            ),
            Value::String(text) => text.clone(),
            other => other.to_string(),
        }
    }
    let entries = step.as_object().into_iter().flatten();
    entries
        .map(|(key, value)| format!("{key}: {}", flow(value)))
        .collect::<Vec<String>>()
        .join(", ")
}
