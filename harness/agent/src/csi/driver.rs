//! A CSI node driver. Each volume is a directory on the node's disk, which it binds into pods.

use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use nix::mount::umount;
use podmire_protocol::spec::{CSI_DRIVER, NodeSpec};
use tokio::net::UnixListener;

use super::messages::{PluginInfo, Publish, Unpublish};
use crate::engine::messages::Text;
use crate::grpc::{self, server};
use crate::{mounts, paths, process};

/// How the kubelet starts the name of a volume that is written in its pod, and lives as long.
const INLINE: &str = "csi-";

pub async fn serve(node: &NodeSpec) -> Result<()> {
    let socket = node
        .kubelet_root
        .join("plugins")
        .join(CSI_DRIVER)
        .join("csi.sock");
    let info = grpc::encode(&PluginInfo {
        kind: "CSIPlugin".to_owned(),
        name: CSI_DRIVER.to_owned(),
        endpoint: socket.display().to_string(),
        versions: vec!["1.0.0".to_owned()],
    });
    let driver = server::serve(server::bind(&socket)?, |request| {
        server::unary(request, answer)
    });
    let registrar = register(&node.kubelet_root).context("cannot register")?;
    let registrar = server::serve(registrar, move |request| {
        let info = info.clone();
        server::unary(request, move |method, _| {
            Ok(Some(if method == "GetInfo" {
                info
            } else {
                grpc::encode(&())
            }))
        })
    });
    tokio::try_join!(driver, registrar).map(drop)
}

/// The socket by which the kubelet finds the driver, whichever of them starts first.
fn register(kubelet_root: &Path) -> std::io::Result<UnixListener> {
    let registry = kubelet_root.join("plugins_registry");
    std::fs::create_dir_all(&registry)?;
    let socket = registry.join(format!("{CSI_DRIVER}-reg.sock"));
    // The kubelet watches this directory, and would complain of a draft.
    std::fs::remove_file(&socket).ok();
    UnixListener::bind(socket)
}

fn answer(method: &str, request: &[u8]) -> Result<Option<Vec<u8>>> {
    match method {
        "NodeGetInfo" => {
            return Ok(Some(grpc::encode(&Text {
                text: process::hostname(),
            })));
        }
        "NodeGetCapabilities" => {}
        "NodePublishVolume" => publish(&grpc::decode(request).context("malformed request")?)?,
        "NodeUnpublishVolume" => unpublish(&grpc::decode(request).context("malformed request")?)?,
        _ => return Ok(None),
    }
    Ok(Some(grpc::encode(&())))
}

fn directory(volume: &str) -> Result<PathBuf> {
    ensure!(
        !volume.is_empty() && !volume.contains(['/', '.']),
        "invalid volume id {volume}"
    );
    Ok(Path::new(paths::VOLUMES).join(volume))
}

/// Makes an empty volume that any user can write to, unless it is there.
pub fn create(volume: &str) -> Result<()> {
    let directory = directory(volume)?;
    if !directory.exists() {
        std::fs::create_dir(&directory)?;
        std::fs::set_permissions(directory, PermissionsExt::from_mode(0o777))?;
    }
    Ok(())
}

pub fn delete(volume: &str) -> Result<()> {
    let directory = directory(volume)?;
    if directory.exists() {
        std::fs::remove_dir_all(directory)?;
    }
    Ok(())
}

fn is_mounted(target: &Path) -> bool {
    process::mount_points().iter().any(|point| point == target)
}

fn publish(request: &Publish) -> Result<()> {
    let (source, target) = (directory(&request.volume)?, Path::new(&request.target));
    if request.volume.starts_with(INLINE) {
        create(&request.volume)?;
    }
    ensure!(
        source.exists(),
        "volume {} does not exist on this node",
        request.volume
    );
    if !is_mounted(target) {
        std::fs::create_dir_all(target)?;
        mounts::bind(&source, target)?;
        mounts::protect(target, request.is_read_only)?;
    }
    Ok(())
}

fn unpublish(request: &Unpublish) -> Result<()> {
    let target = Path::new(&request.target);
    if is_mounted(target) {
        umount(target).with_context(|| format!("umount {}", request.target))?;
    }
    if target.exists() {
        std::fs::remove_dir(target)?;
    }
    if request.volume.starts_with(INLINE) {
        // A fault may hold the directory's reading, and this thread serves every volume.
        let volume = request.volume.clone();
        std::thread::spawn(move || delete(&volume));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn it_registers_before_the_kubelet_has_made_its_folders() {
        let root = tempfile::tempdir().unwrap();
        let _listener = register(root.path()).unwrap();
        let socket = format!("plugins_registry/{CSI_DRIVER}-reg.sock");
        std::os::unix::net::UnixStream::connect(root.path().join(socket)).unwrap();
    }
}
