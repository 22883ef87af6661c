//! Finding scenarios: by file, by folder, or by the name of a built-in one.

use std::path::Path;
use std::sync::Arc;

use super::source::is_yaml;
use super::{Scenario, Source};
use crate::{Error, Result};

pub fn built_in() -> Result<Vec<Scenario>> {
    Source::built_in().into_iter().map(Scenario::load).collect()
}

/// Whether a YAML file in a folder of scenarios is something that they use: a manifest, a
/// kustomization, Helm's values. Anything with a scenario's keys, or that is not YAML, is not.
fn is_accessory(file: &Source) -> bool {
    let documents = file
        .read()
        .ok()
        .and_then(|text| podmire_yaml::documents(&text).ok());
    documents.is_some_and(|all| {
        all.iter()
            .all(|one| one["schema"].is_null() && one["steps"].is_null())
    })
}

/// The scenarios in and below a folder.
pub fn in_folder(folder: &Path) -> Result<Vec<Scenario>> {
    let mut scenarios = Vec::new();
    let files = walkdir::WalkDir::new(folder)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter();
    // A Helm chart's templates are not YAML until they are rendered.
    for file in files.filter_entry(|entry| !entry.path().join("Chart.yaml").exists()) {
        let file = Source::Disk(file.map_err(Error::input)?.into_path());
        if is_yaml(file.path()) && !is_accessory(&file) {
            scenarios.push(Scenario::load(file)?);
        }
    }
    if scenarios.is_empty() {
        return Err(Error::input(format!(
            "{} has no scenario",
            folder.display()
        )));
    }
    Ok(scenarios)
}

/// The scenarios that one argument means.
pub fn find(argument: &str) -> Result<Vec<Scenario>> {
    let path = Path::new(argument);
    if path.is_file() || argument.contains(['/', '.']) && !path.is_dir() {
        return Ok(vec![Scenario::load(Source::Disk(path.to_owned()))?]);
    }
    let all = built_in()?;
    if let Some(named) = all
        .iter()
        .find(|scenario| scenario.name.eq_ignore_ascii_case(argument))
    {
        return Ok(vec![named.clone()]);
    }
    if path.is_dir() {
        return in_folder(path);
    }
    let names = all.iter().map(|scenario| scenario.name.as_str());
    let nearest = names
        .min_by_key(|name| strsim::levenshtein(name, argument))
        .unwrap_or_default();
    Err(Error::input(format!(
        "`{argument}` is no file, folder or built-in scenario; the nearest is `{nearest}`, and `podmire list` shows all"
    )))
}

/// The scenarios that the arguments mean, or all built-in ones, that have one of the tags.
pub fn select(arguments: &[String], tags: &[String]) -> Result<Vec<Arc<Scenario>>> {
    let mut found = if arguments.is_empty() {
        built_in()?
    } else {
        Vec::new()
    };
    for argument in arguments {
        for scenario in find(argument)? {
            if !found.iter().any(|known| known.source == scenario.source) {
                found.push(scenario);
            }
        }
    }
    let mut found: Vec<Arc<Scenario>> = found.into_iter().map(Arc::new).collect();
    check_tags(&found, tags.iter())?;
    found.retain(|scenario| tags.is_empty() || tags.iter().any(|tag| scenario.has_tag(tag)));
    Ok(found)
}

/// Refuses a tag that would select nothing.
pub fn check_tags<'a>(
    scenarios: &[Arc<Scenario>],
    mut tags: impl Iterator<Item = &'a String>,
) -> Result<()> {
    let Some(tag) = tags.find(|tag| !scenarios.iter().any(|scenario| scenario.has_tag(tag))) else {
        return Ok(());
    };
    let known: std::collections::BTreeSet<&str> = scenarios
        .iter()
        .flat_map(|scenario| &scenario.tags)
        .map(String::as_str)
        .collect();
    let known = Vec::from_iter(known).join(", ");
    Err(Error::input(format!(
        "no scenario has the tag `{tag}`; the tags are [{known}]"
    )))
}
