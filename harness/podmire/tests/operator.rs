//! A user's own operator under test: its image archive, its kustomization, its objects' status.
//!
//! The controller is this very test binary, put in an image along with its libraries.

#![cfg(target_os = "linux")]

use std::path::{Path, PathBuf};

use anyhow::Result;
use futures::{StreamExt, TryStreamExt};
use kube::api::{ApiResource, DynamicObject, GroupVersionKind, Patch, PatchParams};
use kube::runtime::{WatchStreamExt, watcher};
use kube::{Api, Client, ResourceExt};
use serde_json::json;
use xshell::{Shell, cmd};

/// Reaches the API as any pod does: by its Service, with the pod's token and the cluster's CA.
#[tokio::main(flavor = "current_thread")]
async fn reconcile() -> Result<()> {
    #[allow(deprecated, reason = "it is the back end that podmire builds")]
    rustls::crypto::ring::default_provider()
        .install_default()
        .ok();
    let client = Client::try_from(kube::Config::incluster()?)?;
    let kind = ApiResource::from_gvk(&GroupVersionKind::gvk("example.com", "v1", "Greeting"));
    let api: Api<DynamicObject> = Api::default_namespaced_with(client, &kind);
    let mut greetings = watcher(api.clone(), watcher::Config::default())
        .applied_objects()
        .boxed();
    while let Some(greeting) = greetings.try_next().await? {
        let to = greeting.data["spec"]["to"].as_str().unwrap_or_default();
        let conditions = json!([{"type": "Delivered", "status": "True"}]);
        let status = json!({"status": {"text": format!("Hello, {to}"), "conditions": conditions}});
        let (name, params) = (greeting.name_any(), PatchParams::default());
        api.patch_status(&name, &params, &Patch::Merge(status))
            .await?;
    }
    Ok(())
}

/// Writes `greeter.tar` in the shell's folder, in the format of `docker save`.
fn build_image(shell: &Shell) -> Result<()> {
    let program: PathBuf = std::env::current_exe()?;
    let mut layer = tar::Builder::new(Vec::<u8>::new());
    // containerd cannot unpack a sparse entry, and a linker may leave holes.
    layer.sparse(false);
    layer.append_path_with_name(&program, "greeter")?;
    let libraries = cmd!(shell, "ldd {program}").read()?;
    for path in libraries.split_whitespace() {
        if let Some(inside) = path.strip_prefix('/') {
            layer.append_path_with_name(path, inside)?;
        }
    }
    let layer = layer.into_inner()?;
    let hash = hex::encode(ring::digest::digest(&ring::digest::SHA256, &layer));
    let architecture = match std::env::consts::ARCH {
        "x86_64" => "amd64",
        "aarch64" => "arm64",
        same => same,
    };
    let rootfs = json!({"type": "layers", "diff_ids": [format!("sha256:{hash}")]});
    let config =
        json!({"architecture": architecture, "os": "linux", "config": {}, "rootfs": rootfs});
    let manifest = json!([{"Config": "config.json", "RepoTags": ["localhost/greeter:1"], "Layers": ["layer.tar"]}]);
    shell.write_file("layer.tar", layer)?;
    shell.write_file("config.json", config.to_string())?;
    shell.write_file("manifest.json", manifest.to_string())?;
    Ok(cmd!(
        shell,
        "tar -cf greeter.tar manifest.json config.json layer.tar"
    )
    .run()?)
}

#[test]
fn a_controller_from_an_archive_and_a_kustomization_reconciles_its_object() -> Result<()> {
    if std::env::var_os("BE_THE_CONTROLLER").is_some() {
        return reconcile();
    }
    let (shell, folder) = (Shell::new()?, tempfile::tempdir()?);
    shell.change_dir(folder.path());
    let sources = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/operator/.");
    cmd!(shell, "cp -R {sources} .").run()?;
    build_image(&shell)?;

    let podmire = env!("CARGO_BIN_EXE_podmire");
    let ended = cmd!(shell, "{podmire} run scenario.yaml --out out")
        .ignore_status()
        .output()?;
    let said = [ended.stdout, ended.stderr].concat();
    assert!(ended.status.success(), "{}", String::from_utf8_lossy(&said));
    Ok(())
}
