//! Cgroups, the same on v1 and v2.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::paths;
use crate::process::Process;

pub const ROOT: &str = "/sys/fs/cgroup";

/// Whether this is cgroup v2.
pub fn unified() -> bool {
    Path::new(ROOT).join("cgroup.controllers").exists()
}

/// The first name on v1, the second on v2.
pub fn by_version<T>(v1: T, v2: T) -> T {
    if unified() { v2 } else { v1 }
}

/// One cgroup's directory.
#[derive(Clone, Debug)]
pub struct Cgroup(pub PathBuf);

impl Cgroup {
    /// The top of the tree that has this controller.
    pub fn root(controller: &str) -> Self {
        Self(Path::new(ROOT).join(by_version(controller, "")))
    }

    /// The cgroup that a process is in.
    pub fn of(process: Process, controller: &str) -> Option<Self> {
        let member = process.cgroups().into_iter().find(|member| {
            by_version(
                member.controllers.iter().any(|has| has == controller),
                member.hierarchy == 0,
            )
        })?;
        Some(Self::root(controller).child(member.pathname.trim_start_matches('/')))
    }

    /// The cgroup that holds all pods, under either cgroup driver.
    pub fn of_pods(controller: &str) -> Result<Self> {
        let root = Self::root(controller);
        let near = [root.child("kubelet.slice"), root];
        let mut candidates = near.iter().flat_map(Self::children);
        let pods = candidates.find(|child| child.name().contains("kubepods"));
        pods.context("the kubelet has made no cgroup for pods")
    }

    pub fn name(&self) -> &str {
        paths::name_of(&self.0)
    }

    pub fn child(&self, name: &str) -> Self {
        Self(self.0.join(name))
    }

    pub fn children(&self) -> Vec<Self> {
        let entries = paths::entries(&self.0).into_iter();
        entries.filter(|path| path.is_dir()).map(Self).collect()
    }

    /// This and all below it, deepest first.
    pub fn tree(&self) -> Vec<Self> {
        let mut all: Vec<Self> = self.children().iter().flat_map(Self::tree).collect();
        all.push(self.clone());
        all
    }

    pub fn get(&self, file: &str) -> Result<String> {
        let path = self.0.join(file);
        let text = std::fs::read_to_string(&path).with_context(|| path.display().to_string())?;
        Ok(text.trim().to_owned())
    }

    pub fn set(&self, file: &str, value: impl std::fmt::Display) -> Result<()> {
        let path = self.0.join(file);
        std::fs::write(&path, value.to_string())
            .with_context(|| format!("cannot write {value} to {}", path.display()))
    }

    /// One of the figures in a file that has a name and a number on each line.
    pub fn figure(&self, file: &str, name: &str) -> Result<u64> {
        let text = self.get(file)?;
        let found = text
            .lines()
            .find_map(|line| line.strip_prefix(name)?.strip_prefix(' '));
        Ok(found.unwrap_or("0").parse()?)
    }

    /// Moves this process in.
    pub fn join(&self) -> Result<()> {
        self.set("cgroup.procs", 0)
    }

    /// On v2, hands every controller that it has down to its children.
    pub fn delegate(&self) -> Result<()> {
        let controllers = self.get("cgroup.controllers")?;
        let mut each = controllers.split_whitespace();
        each.try_for_each(|name| self.set("cgroup.subtree_control", format!("+{name}")))
    }

    pub fn memory_limit_file() -> &'static str {
        by_version("memory.limit_in_bytes", "memory.max")
    }

    pub fn memory_usage(&self) -> Result<u64> {
        let file = by_version("memory.usage_in_bytes", "memory.current");
        Ok(self.get(file)?.parse()?)
    }

    /// The memory that the kubelet counts as in use.
    pub fn working_set(&self) -> Result<u64> {
        let inactive = self.figure(
            "memory.stat",
            by_version("total_inactive_file", "inactive_file"),
        )?;
        Ok(self.memory_usage()?.saturating_sub(inactive))
    }
}
