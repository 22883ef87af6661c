//! The wrapper for a handler's OCI runtime and shim.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use anyhow::Result;
use serde_json::{Value, json};

use crate::call::{Call, Seam};
use crate::paths;
use crate::subject;
use podmire_protocol::rule::Subject;
use podmire_protocol::spec::{Engine, NodeSpec};

const VERBS: [&str; 5] = ["create", "start", "exec", "kill", "delete"];

pub fn run(program: &Path, args: &[String]) -> Result<ExitCode> {
    let node = crate::node::load()?;
    let is_shim = paths::name_of(program) == paths::SHIM;
    let verb = args
        .iter()
        .find(|arg| VERBS.contains(&arg.as_str()))
        .cloned()
        .unwrap_or_default();
    let is_id = |arg: &&String| arg.len() == 64 && arg.bytes().all(|byte| byte.is_ascii_hexdigit());
    let id = args.iter().find(is_id).cloned().unwrap_or_default();
    // containerd starts a shim in its bundle.
    let bundle = option(args, "--bundle")
        .map(PathBuf::from)
        .or(is_shim.then(|| ".".into()));
    let mut subject = subject::of_id(&id);
    if let Some(found) = bundle
        .as_deref()
        .filter(|_| subject.is_none())
        .and_then(owner)
    {
        subject::note(&found, &id)?;
        subject = Some(found);
    }
    let handler = program.parent().map(paths::name_of).unwrap_or_default();
    let other = node.other_programs.get(handler);
    let (seam, real) = match is_shim {
        true => (Seam::Shim, other.map_or(&node.shim, |other| &other.shim)),
        false => (
            Seam::Oci,
            other.map_or(&node.runtime, |other| &other.runtime),
        ),
    };
    let mut real = Command::new(real);
    real.args(
        other
            .filter(|_| !is_shim)
            .into_iter()
            .flat_map(|other| &other.flags),
    )
    .args(args);
    let call = Call {
        seam,
        verb,
        id,
        subject,
        path: bundle,
        arguments: args.to_vec(),
    };
    if node.engine == Engine::Crio && call.is(Seam::Oci, "create") {
        // Lowering a score needs CAP_SYS_RESOURCE, which not every host has. containerd has a setting for it.
        call.edit_bundle(|config| {
            if let Some(score) = config.pointer_mut("/process/oomScoreAdj") {
                *score = score.as_i64().unwrap_or(0).max(0).into();
            }
        })?;
    }
    super::carry_out(&call, real, |text| {
        eprintln!("{text}");
        // The shim takes the reason from the runtime's log.
        if let Some(log) = option(args, "--log") {
            let mut log = std::fs::File::options()
                .create(true)
                .append(true)
                .open(log)?;
            writeln!(log, "{}", json!({"level": "error", "msg": text}))?;
        }
        Ok(())
    })
}

/// The value of `--name VALUE` or `--name=VALUE`.
fn option<'a>(args: &'a [String], name: &str) -> Option<&'a str> {
    let joined = args
        .iter()
        .find_map(|arg| arg.strip_prefix(name)?.strip_prefix('='));
    joined.or(args
        .windows(2)
        .find(|pair| pair[0] == name)
        .map(|pair| pair[1].as_str()))
}

/// Whose bundle this is, by containerd's annotations or CRI-O's.
fn owner(bundle: &Path) -> Option<Subject> {
    let config: Value =
        serde_json::from_slice(&std::fs::read(bundle.join("config.json")).ok()?).ok()?;
    let note = |keys: [&str; 2]| {
        keys.iter()
            .find_map(|key| config["annotations"][format!("io.kubernetes.{key}")].as_str())
    };
    let namespace = note(["cri.sandbox-namespace", "pod.namespace"])?;
    let mut subject = subject::of_pod(namespace, note(["cri.sandbox-name", "pod.name"])?);
    let container = note(["cri.container-name", "container.name"]);
    subject.container = container.filter(|name| *name != "POD").map(str::to_owned);
    Some(subject)
}

/// Makes each handler's directory of wrappers.
pub fn install(node: &NodeSpec) -> Result<()> {
    for handler in &node.handlers {
        let directory = Path::new(paths::HANDLERS).join(handler);
        std::fs::create_dir_all(&directory)?;
        for name in [paths::name_of(&node.runtime), paths::SHIM] {
            std::os::unix::fs::symlink(paths::AGENT, directory.join(name))?;
        }
    }
    Ok(())
}
