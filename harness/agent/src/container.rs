//! The node's running containers, found without asking the engine.

use podmire_protocol::rule::Subject;

use crate::process::Process;
use crate::subject;

/// A running container.
pub struct Container {
    pub id: String,
    pub subject: Subject,
    /// Its first process.
    pub init: Process,
}

impl Container {
    /// All that have got past the OCI runtime and run their own program.
    pub fn running() -> Vec<Self> {
        let mut found: Vec<Self> = Vec::new();
        for init in Process::all() {
            let cgroups = init.cgroups();
            let mut words = cgroups
                .iter()
                .flat_map(|member| member.pathname.split(|c: char| !c.is_ascii_hexdigit()));
            let Some(id) = words.rfind(|word| word.len() == 64) else {
                continue;
            };
            // These share the container's cgroup, or have one that is named for it.
            let is_tool = matches!(&*init.name(), "conmon" | "agent");
            if is_tool || !subject::has_started(id) || found.iter().any(|known| known.id == id) {
                continue;
            }
            if let Some(subject) = subject::of_id(id) {
                let id = id.to_owned();
                found.push(Self { id, subject, init });
            }
        }
        found
    }
}
