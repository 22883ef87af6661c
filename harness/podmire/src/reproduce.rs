//! From a diagnosis to a scenario: the nearest built-in one, made self-contained and fitted to
//! the versions and delays that the evidence shows.

use std::fmt::Write;

use serde_json::{Value, json};

use crate::cluster::Stack;
use crate::cluster::stack::Axis;
use crate::diagnosis::{Diagnosis, Finding, Role, printable};
use crate::scenario::step::{Manifests, Step};
use crate::scenario::{Scenario, Source, library};
use crate::{Error, Result};

/// A stall must be this long to outlast the deadlines that the built-in scenarios set.
const SHORTEST_STALL: f64 = 30.0;

pub struct Reproduction {
    /// The scenario file.
    pub text: String,
    /// Where it differs from the evidence, and why.
    pub substitutions: Vec<String>,
}

/// The built-in scenario that confirms this root, and as many of its consequences as any does.
fn template(root: &Finding, diagnosis: &Diagnosis) -> Result<Scenario> {
    let follows = |cause: &&crate::Cause| {
        diagnosis
            .findings
            .iter()
            .any(|f| f.cause == **cause && f.role == Role::Consequence)
    };
    let fit = |scenario: &Scenario| {
        let verdicts = scenario
            .steps
            .iter()
            .filter_map(|written| match &written.step {
                Step::Diagnose(verdict) if verdict.cause == Some(root.cause) => {
                    Some(&verdict.consequences)
                }
                _ => None,
            });
        let shared = verdicts
            .filter(|all| all.iter().all(|cause| follows(&cause)))
            .map(Vec::len)
            .max();
        (
            shared.unwrap_or(0),
            Some(&scenario.name) == root.scenario.as_ref(),
        )
    };
    let best = library::built_in()?
        .into_iter()
        .max_by_key(fit)
        .filter(|scenario| fit(scenario) > (0, false));
    best.ok_or_else(|| Error::inconclusive(format!("no scenario reproduces {}", root.cause)))
}

fn minor(version: &str) -> Option<u32> {
    version.split('.').nth(1)?.parse().ok()
}

/// What the evidence shows on an axis, and the values that could stand for it, the best first.
fn wishes(axis: Axis, diagnosis: &Diagnosis) -> Option<(String, Vec<&'static str>)> {
    let (seen, mut values) = (&diagnosis.stack, axis.values());
    let shown = match axis {
        Axis::Provider => None,
        Axis::Kubernetes => seen.kubernetes.clone().inspect(|version| {
            values
                .sort_by_key(|value| minor(value).zip(minor(version)).map(|(a, b)| a.abs_diff(b)));
        }),
        Axis::Engine => seen
            .engine
            .as_ref()
            .map(|engine| match seen.engine_version.as_deref() {
                Some(version) => format!(
                    "{engine}-{}",
                    version.split('.').take(2).collect::<Vec<&str>>().join(".")
                ),
                None => engine.clone(),
            }),
        Axis::Runtime => seen.runtime.clone(),
        Axis::Cni => seen.cni.clone(),
    }?;
    if axis != Axis::Kubernetes {
        values = axis
            .resolve(&shown)
            .into_iter()
            .filter(|value| values.contains(value))
            .collect();
    }
    Some((shown, values))
}

/// The stack nearest to the evidence on which the template runs with nothing more from the user.
fn fit_stack(template: &Scenario, diagnosis: &Diagnosis, notes: &mut Vec<String>) -> Stack {
    let own = template
        .axes
        .iter()
        .filter_map(|(axis, values)| Some((*axis, *values.first()?)));
    let mut stack = own.fold(Stack::default(), |stack, (axis, value)| {
        stack.with(axis, value)
    });
    let runs = |stack: &Stack| {
        let plan = crate::cluster::Plan {
            stack: stack.clone(),
            ..template.plan.clone()
        };
        matches!(template.requires.rules_out(stack), Ok(None)) && plan.impossible().is_none()
    };
    for axis in Axis::ALL {
        let Some((shown, values)) = wishes(axis, diagnosis) else {
            continue;
        };
        stack = values
            .iter()
            .map(|value| stack.clone().with(axis, value))
            .find(runs)
            .unwrap_or(stack);
        let chosen = stack.get(axis);
        if axis.resolve(&shown).ok() != Some(chosen) {
            let name = axis.name();
            notes.push(format!("{name}: the evidence shows {shown}; {chosen} is the nearest that runs this with no set-up"));
        }
    }
    stack
}

fn fit_delay(inject: &mut Value, seen: Option<f64>, notes: &mut Vec<String>) {
    let Some(key) = ["delay", "for"]
        .into_iter()
        .find(|key| inject[key].is_string())
    else {
        return;
    };
    let own = inject[key].as_str().unwrap_or_default().to_owned();
    // A short delay is set against a probe's timeout, which the evidence does not tell.
    let is_stall =
        humantime::parse_duration(&own).is_ok_and(|own| own.as_secs_f64() >= SHORTEST_STALL);
    match seen {
        _ if !is_stall => {}
        Some(seconds) if seconds >= SHORTEST_STALL => inject[key] = json!(format!("{seconds:.0}s")),
        Some(seconds) => notes.push(format!(
            "delay: the evidence shows {seconds:.0}s; {own} is sure to outlast the deadline"
        )),
        None => notes.push(format!("delay: the evidence shows none; it is {own}")),
    }
}

fn comment(text: &str) -> String {
    // YAML also ends a comment at the separators of lines and paragraphs.
    printable(text)
        .split(['\n', '\u{2028}', '\u{2029}'])
        .map(|line| format!("# {line:.200}").trim_end().to_owned() + "\n")
        .collect()
}

fn header(
    diagnosis: &Diagnosis,
    root: &Finding,
    template: &Scenario,
    notes: &[String],
) -> Result<String, std::fmt::Error> {
    let mut text = format!(
        "Reproduces {}: {}.\nMade by `podmire reproduce` from the scenario {}.\n\nThe evidence:",
        root.cause, root.summary, template.name
    );
    for line in root.evidence.iter().take(3) {
        write!(
            text,
            "\n  {}:{}: {}",
            line.source,
            line.line,
            line.text.replace('\n', " ")
        )?;
    }
    for other in diagnosis
        .findings
        .iter()
        .skip(1)
        .filter(|finding| finding.role == Role::Root)
    {
        write!(
            text,
            "\nAlso found, and not reproduced here: {}",
            other.cause
        )?;
        text.extend(
            other
                .scenario
                .iter()
                .map(|name| format!(" (podmire run {name})")),
        );
    }
    if !notes.is_empty() {
        write!(text, "\n\nSubstituted:\n  {}", notes.join("\n  "))?;
    }
    Ok(comment(&text))
}

/// A scenario for the first finding, if there is one.
pub fn reproduce(diagnosis: &Diagnosis, name: &str) -> Result<Option<Reproduction>> {
    let Some(root) = diagnosis.findings.first() else {
        return Ok(None);
    };
    let template = template(root, diagnosis)?;
    let original = template.source.read().map_err(Error::inconclusive)?;
    let mut file = podmire_yaml::documents(&original)
        .map_err(Error::inconclusive)?
        .remove(0);
    let mut notes: Vec<String> = Vec::new();
    let stack = fit_stack(&template, diagnosis, &mut notes);
    for axis in Axis::ALL.into_iter().skip(1) {
        file["cluster"][axis.name()] = json!(stack.get(axis));
    }
    if let Some(handler) = diagnosis
        .stack
        .handler
        .as_ref()
        .filter(|_| original.contains("sandboxed"))
    {
        notes.push(format!(
            "handler: the evidence shows {handler}; the built-in handler `sandboxed` stands for it"
        ));
    }
    if !root.candidates.is_empty() {
        let candidates: Vec<&str> = root.candidates.iter().map(|cause| cause.id()).collect();
        notes.push(format!(
            "cause: the evidence does not exclude {}",
            candidates.join(", ")
        ));
    }
    (file["name"], file["tags"]) = (json!(name), json!(["reproduction"]));
    let listed = file
        .as_object_mut()
        .and_then(|keys| keys.shift_remove("steps"))
        .unwrap_or_default();

    let mut steps = String::from("steps:\n");
    for (mut step, written) in listed
        .as_array()
        .into_iter()
        .flatten()
        .cloned()
        .zip(&template.steps)
    {
        match &written.step {
            Step::Apply(Manifests::Objects(objects)) => step["apply"] = json!(objects),
            Step::StaticPod {
                manifest: Some(pod),
                ..
            } => step["static-pod"]["manifest"] = pod.clone(),
            Step::Inject(_) => {
                fit_delay(&mut step["inject"], root.delay_s, &mut notes);
                steps += &comment("The fault.");
            }
            Step::Diagnose(_) => {
                steps += &comment("Blind diagnosis of this cluster must name the same cause.")
            }
            Step::Heal(_) => steps += &comment("The fault ends here, and the node must recover."),
            _ => {}
        }
        steps += &podmire_yaml::to_string(&[step]).map_err(Error::inconclusive)?;
    }
    let text = header(diagnosis, root, &template, &notes).map_err(Error::inconclusive)?
        + &podmire_yaml::to_string(&file).map_err(Error::inconclusive)?
        + &steps;
    Scenario::parse(&text, Source::Disk(name.into()))?;
    Ok(Some(Reproduction {
        text,
        substitutions: notes,
    }))
}
