//! The wrapper for CNI plugins.

use std::path::Path;
use std::process::{Command, ExitCode};

use anyhow::Result;

use crate::call::{Call, Seam};
use crate::cni::{argument, print_error};
use crate::{paths, subject};

pub fn run(program: &Path) -> Result<ExitCode> {
    let node = crate::node::load()?;
    let plugin = node.cni_bin.join(paths::name_of(program));
    let env = |name: &str| std::env::var(name).unwrap_or_default();
    let (verb, id) = (env("CNI_COMMAND"), env("CNI_CONTAINERID"));
    let subject = argument("K8S_POD_NAMESPACE")
        .zip(argument("K8S_POD_NAME"))
        .map(|(namespace, pod)| subject::of_pod(&namespace, &pod));
    if let Some(subject) = subject.as_ref().filter(|_| verb == "ADD") {
        subject::note(subject, &id)?;
        subject::note_netns(&id, &env("CNI_NETNS"))?;
    }
    let mut real = Command::new(&plugin);
    // A plugin that calls another, as for IPAM, goes straight to it.
    real.env("CNI_PATH", &node.cni_bin);
    let call = Call {
        seam: Seam::Cni,
        verb,
        id,
        subject,
        path: Some(plugin),
        arguments: Vec::new(),
    };
    super::carry_out(&call, real, |text| {
        print_error(text);
        Ok(())
    })
}
