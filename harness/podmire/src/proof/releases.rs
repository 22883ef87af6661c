//! Which releases lie between two others.

use crate::cluster::stack::Axis;
use crate::components::{self, catalog};

/// What orders the values of one axis.
pub fn order(value: &str) -> Vec<u32> {
    catalog::numbers(catalog::version_of(value))
}

pub fn lies_between(value: &str, older: &str, newer: &str) -> bool {
    order(older) < order(value) && order(value) < order(newer)
}

/// Within one minor version, every patch. Across several, the builds that conda-forge has.
pub fn between(axis: Axis, older: &str, newer: &str) -> Vec<String> {
    let (prefix, package) = match axis {
        Axis::Engine => ("containerd-", None),
        Axis::Runtime => ("runc-", Some("runc")),
        _ => ("", Some("kubernetes-node")),
    };
    let versions: Vec<String> = match (&order(older)[..], &order(newer)[..]) {
        ([major, minor, from], [.., to]) if order(newer).starts_with(&[*major, *minor]) => (*from
            ..*to)
            .map(|patch| format!("{major}.{minor}.{patch}"))
            .collect(),
        _ => package
            .into_iter()
            .flat_map(components::conda_versions)
            .map(str::to_owned)
            .collect(),
    };
    let mut values: Vec<String> = versions
        .iter()
        .map(|version| format!("{prefix}{version}"))
        .collect();
    values.retain(|value| lies_between(value, older, newer) && axis.resolve(value).is_ok());
    values.sort_by_key(|value| order(value));
    values.dedup();
    values
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn within_a_minor_version_every_patch_is_a_candidate() {
        assert_eq!(
            between(Axis::Kubernetes, "1.31.8", "1.31.11"),
            ["1.31.9", "1.31.10"]
        );
        assert_eq!(
            between(Axis::Engine, "containerd-1.7", "containerd-1.7.26"),
            ["containerd-1.7.25"]
        );
        assert_eq!(between(Axis::Runtime, "runc-1.2.5", "runc-1.2.6"), [""; 0]);
    }
}
