//! Builds the node agent as a static binary, to be embedded.
//!
//! A node may have no C library, and the agent must reach it from an installed command and from
//! another crate's tests alike. Cargo cannot yet depend on a binary, so this runs it again.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

/// The agent's larger libraries that a pod's start spends no time in. Left unoptimised, they build sooner.
const IDLE: [&str; 9] = [
    "nix",
    "procfs",
    "procfs-core",
    "rustix",
    "rustls",
    "rustls-webpki",
    "schemars",
    "tar",
    "toml",
];

fn var(name: &str) -> String {
    env::var(name).unwrap_or_else(|_| panic!("cargo did not set {name}"))
}

/// Fedora and RHEL have a static C library only with `glibc-static`. Without one the agent uses the
/// node's, which every node has but for k3s's image.
fn linking() -> &'static str {
    let found = Command::new(env::var("RUSTC_LINKER").unwrap_or("cc".to_owned()))
        .arg("-print-file-name=libc.a")
        .output();
    if var("CARGO_CFG_TARGET_ENV") == "gnu"
        && found.is_ok_and(|found| !found.stdout.starts_with(b"/"))
    {
        println!(
            "cargo::warning=no static C library was found; k3s's image needs a build with glibc-static"
        );
        return "";
    }
    "-Ctarget-feature=+crt-static"
}

fn main() {
    for embedded in ["build.rs", "suites", "manifests"] {
        println!("cargo::rerun-if-changed={embedded}");
    }
    if var("CARGO_CFG_TARGET_OS") != "linux" {
        return;
    }
    let source = PathBuf::from(var("DEP_PODMIRE_AGENT_SOURCE"));
    // A published agent has no protocol beside it, and never changes.
    let parts = ["src", "Cargo.toml", "../protocol/src"].into_iter();
    for part in parts.filter(|part| source.join(part).exists()) {
        println!("cargo::rerun-if-changed={}", source.join(part).display());
    }
    let (out, target) = (PathBuf::from(var("OUT_DIR")), var("TARGET"));
    // OUT_DIR is `PROFILE/build/CRATE/out`. Checks, tests and builds can share one agent.
    let shared = out.ancestors().nth(3).unwrap_or(&out).join("node-agent");
    let mut cargo = Command::new(var("CARGO"));
    cargo
        .args([
            "build",
            "--release",
            "--bin",
            "podmire-agent",
            "--target",
            &target,
        ])
        .args(IDLE.map(|name| format!("--config=profile.release.package.{name}.opt-level=0")))
        .arg("--manifest-path")
        .arg(source.join("Cargo.toml"))
        .env("CARGO_TARGET_DIR", &shared)
        .env("CARGO_BUILD_BUILD_DIR", &shared)
        .env("CARGO_ENCODED_RUSTFLAGS", linking())
        // Every CRI call and wrapper goes through the agent. Past this level, the build takes too long.
        .env("CARGO_PROFILE_RELEASE_OPT_LEVEL", "1")
        .env("CARGO_PROFILE_RELEASE_LTO", "off")
        .env("CARGO_PROFILE_RELEASE_STRIP", "true")
        // `ring` is built anew whenever this differs, as it does between a check and a build.
        .env_remove("OUT_DIR")
        // Under clippy, this names clippy.
        .env_remove("RUSTC_WORKSPACE_WRAPPER");
    let built = cargo.status().expect("cannot run cargo");
    assert!(built.success(), "the node agent did not build");
    let binary = shared
        .join(Path::new(&target))
        .join("release/podmire-agent");
    std::fs::copy(binary, out.join("agent")).expect("cannot copy the node agent");
}
