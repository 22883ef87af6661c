//! From text to a [`Scenario`], or to an error that points at the line.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::path::{Path, PathBuf};

use podmire_agent::protocol::Resource;
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::condition::Condition;
use super::source::is_yaml;
use super::step::{Manifests, Step};
use super::{ClusterKeys, Image, Numbered, Requires, Scenario, Source};
use crate::cluster::Stack;
use crate::{Error, Result, yaml};

/// The version of the format that this release writes, and the newest that it reads.
const SCHEMA: u64 = 1;

/// Something wrong in a scenario, and the keys that lead to it.
#[derive(Debug)]
pub struct Mistake {
    path: Vec<String>,
    pub message: String,
}

impl Mistake {
    pub fn whole(message: impl Display) -> Self {
        Self {
            path: Vec::new(),
            message: message.to_string(),
        }
    }

    /// At a key; or at the whole, if the key is empty.
    pub fn at(key: &str, message: impl Display) -> Self {
        Self::whole(message).within(key)
    }

    pub fn unless(holds: bool, key: &str, message: impl Display) -> Result<(), Self> {
        holds.then_some(()).ok_or_else(|| Self::at(key, message))
    }

    /// The same, seen from one level up.
    pub fn within(mut self, key: &str) -> Self {
        self.path
            .splice(..0, (!key.is_empty()).then(|| key.to_owned()));
        self
    }
}

impl From<Mistake> for Error {
    fn from(mistake: Mistake) -> Self {
        Self::input(mistake.message)
    }
}

/// Deserializes a value, and keeps the way to what is wrong in it.
pub fn read<T: DeserializeOwned>(value: &Value) -> Result<T, Mistake> {
    serde_path_to_error::deserialize(value).map_err(|error| {
        let step = |segment: &serde_path_to_error::Segment| {
            segment.to_string().trim_matches(['[', ']']).to_owned()
        };
        let message = error
            .inner()
            .to_string()
            .replace("unknown field", "unknown key")
            .replace("missing field", "missing key");
        Mistake {
            path: error.path().iter().map(step).collect(),
            message,
        }
    })
}

/// A scenario: a cluster, and steps that break it, look at it and heal it.
#[derive(Deserialize, JsonSchema)]
#[serde(
    deny_unknown_fields,
    expecting = "a scenario, with `schema`, `name` and `steps`"
)]
pub struct Header {
    /// The version of this format: 1.
    #[serde(rename = "schema")]
    _schema: u64,
    /// What it is selected and reported by.
    name: String,
    /// What it shows, in a line.
    #[serde(default)]
    summary: String,
    /// For `--tag`.
    #[serde(default)]
    tags: Vec<String>,
    #[serde(default)]
    cluster: ClusterKeys,
    #[serde(default)]
    requires: Requires,
    /// Images to load first: archives, whose names end in `.tar`, or images that Docker has.
    #[serde(default)]
    images: Vec<String>,
    /// What the audit may find left behind.
    #[serde(default)]
    leaks: Vec<Resource>,
    /// What happens, in order.
    steps: Vec<Value>,
}

/// An error that shows the place.
fn pointed(source: &Source, text: &str, (line, column): yaml::Place, message: &str) -> Error {
    let shown: String = text
        .lines()
        .nth(line - 1)
        .unwrap_or_default()
        .chars()
        .take(160)
        .collect();
    let caret = column.min(shown.chars().count() + 1);
    Error::input(format!(
        "{source}:{line}:{column}: {message}\n{line:>4} | {shown}\n     | {:>caret$}",
        "^"
    ))
}

impl Scenario {
    pub fn load(source: Source) -> Result<Self> {
        let text = source
            .read()
            .map_err(|error| Error::input(format!("cannot read {source}: {error}")))?;
        Self::parse(&text, source)
    }

    /// Reads a scenario whose files lie beside `source`.
    pub fn parse(text: &str, source: Source) -> Result<Self> {
        let documents =
            yaml::documents(text).map_err(|bad| pointed(&source, text, bad.place, &bad.message))?;
        let checked = match &documents[..] {
            [document] => Self::check(document, text, &source),
            _ => Err(Mistake::whole(format!(
                "a scenario file has one YAML document, and this has {}",
                documents.len()
            ))),
        };
        checked.map_err(|mistake| {
            pointed(
                &source,
                text,
                yaml::locate(text, &mistake.path),
                &mistake.message,
            )
        })
    }

    fn check(document: &Value, text: &str, source: &Source) -> Result<Self, Mistake> {
        let known = document["schema"]
            .as_u64()
            .is_none_or(|schema| schema == SCHEMA);
        Mistake::unless(
            known,
            "schema",
            format!("this podmire reads schema {SCHEMA}; a later one may read this file"),
        )?;
        let header: Header = read(document)?;
        Mistake::unless(!header.name.trim().is_empty(), "name", "the name is empty")?;
        Mistake::unless(!header.steps.is_empty(), "steps", "a scenario needs a step")?;
        header
            .requires
            .rules_out(&Stack::default())
            .map_err(|mistake| mistake.within("requires"))?;
        let images: Result<Vec<Image>, Mistake> = header
            .images
            .iter()
            .map(|name| image(name, source))
            .collect();
        let mut injected: BTreeSet<String> = BTreeSet::new();
        let mut steps: Vec<Numbered> = Vec::new();
        let lines = yaml::lines_of_steps(text);
        for (index, value) in header.steps.iter().enumerate() {
            let step = Step::parse(value, source)
                .and_then(|step| check_ids(&step, &mut injected).map(|()| step));
            let step =
                step.map_err(|mistake| mistake.within(&index.to_string()).within("steps"))?;
            steps.push(Numbered {
                number: index + 1,
                line: lines.get(index).copied().unwrap_or(1),
                text: one_line(value),
                step,
            });
        }
        Ok(Self {
            axes: header
                .cluster
                .axes()
                .map_err(|mistake| mistake.within("cluster"))?,
            plan: header
                .cluster
                .plan(source)
                .map_err(|mistake| mistake.within("cluster"))?,
            images: images?,
            name: header.name,
            summary: header.summary,
            tags: header.tags,
            source: source.clone(),
            requires: header.requires,
            leaks: header.leaks,
            steps,
        })
    }
}

fn image(name: &str, source: &Source) -> Result<Image, Mistake> {
    if !name.to_lowercase().ends_with(".tar") {
        return Ok(Image::Docker(name.to_owned()));
    }
    let file = source.beside(name);
    let found = file.path().canonicalize();
    found
        .map(Image::Archive)
        .map_err(|error| Mistake::at("images", format!("cannot read {file}: {error}")))
}

/// Each id is injected once, and before anything else names it.
fn check_ids(step: &Step, injected: &mut BTreeSet<String>) -> Result<(), Mistake> {
    let (id, verb) = match step {
        Step::Inject(inject) => {
            let taken = format!("another fault has the id `{}`", inject.id);
            return Mistake::unless(injected.insert(inject.id.clone()), "id", taken)
                .map_err(|m| m.within("inject"));
        }
        Step::Heal(id) => (id, "heal"),
        Step::Expect(expect) => match &expect.condition {
            Condition::Hits { id, .. } => (id, "expect"),
            _ => return Ok(()),
        },
        _ => return Ok(()),
    };
    let known: Vec<&str> = injected.iter().map(String::as_str).collect();
    let message = format!(
        "no earlier step injects a fault with the id `{id}`; the ids so far are [{}]",
        known.join(", ")
    );
    Mistake::unless(injected.contains(id), verb, message)
}

/// A step in YAML's flow style, with each object shortened to its kind and name.
pub fn one_line(step: &Value) -> String {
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

/// The objects of an `apply`: those of a file or folder, or those written in the step itself.
pub fn manifests(given: &Value, source: &Source) -> Result<Manifests, Mistake> {
    let Some(name) = given.as_str() else {
        return objects(vec![given.clone()])
            .map(Manifests::Objects)
            .map_err(Mistake::whole);
    };
    let named = source.beside(name);
    let files = match &named {
        Source::Disk(folder) if folder.is_dir() => {
            let files = files_in(folder)
                .map_err(|error| Mistake::whole(format!("cannot read {named}: {error}")))?;
            if files
                .iter()
                .any(|file| file.file_stem().is_some_and(|stem| stem == "kustomization"))
            {
                return Ok(Manifests::Kustomization(folder.clone()));
            }
            files.into_iter().map(Source::Disk).collect()
        }
        file => vec![file.clone()],
    };
    let mut all: Vec<Value> = Vec::new();
    for file in files {
        let text = file
            .read()
            .map_err(|error| Mistake::whole(format!("cannot read {file}: {error}")))?;
        let documents = yaml::documents(&text).map_err(|bad| {
            Mistake::whole(format!("{file}:{}:{}: {bad}", bad.place.0, bad.place.1))
        })?;
        all.extend(objects(documents).map_err(|why| Mistake::whole(format!("{file}: {why}")))?);
    }
    Mistake::unless(!all.is_empty(), "", format!("{named} has no objects"))?;
    Ok(Manifests::Objects(all))
}

fn files_in(folder: &Path) -> std::io::Result<Vec<PathBuf>> {
    let mut files = std::fs::read_dir(folder)?
        .map(|entry| Ok(entry?.path()))
        .collect::<std::io::Result<Vec<PathBuf>>>()?;
    files.retain(|file| {
        is_yaml(file)
            || file
                .extension()
                .is_some_and(|e| e.eq_ignore_ascii_case("json"))
    });
    files.sort();
    Ok(files)
}

/// Flattens lists, and checks that each object says what it is.
fn objects(documents: Vec<Value>) -> Result<Vec<Value>, String> {
    let mut all = Vec::new();
    for document in documents {
        let list = document.as_array().or(document["items"]
            .as_array()
            .filter(|_| document["kind"] == "List"));
        match (
            list,
            ["/apiVersion", "/kind", "/metadata/name"]
                .iter()
                .find(|key| !document.pointer(key).is_some_and(Value::is_string)),
        ) {
            (Some(items), _) => all.extend(objects(items.clone())?),
            (None, Some(key)) => {
                return Err(format!("an object has no `{}`", key[1..].replace('/', ".")));
            }
            (None, None) => all.push(document),
        }
    }
    Ok(all)
}
