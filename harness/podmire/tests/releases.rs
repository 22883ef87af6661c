//! A release that no package has comes from its project's own downloads, here on a loopback mirror.

mod common;

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use common::Ended;

const RUNC: &str = "/github.com/opencontainers/runc/releases/download";
const CONTAINERD: &str = "/github.com/containerd/containerd/releases/download";

fn sha256(bytes: &[u8]) -> String {
    hex::encode(ring::digest::digest(&ring::digest::SHA256, bytes))
}

/// Serves these files, and gives its address.
fn mirror(files: BTreeMap<String, Vec<u8>>) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut client in listener.incoming().flatten() {
            let head: Vec<String> = BufReader::new(&client)
                .lines()
                .map_while(Result::ok)
                .take_while(|line| !line.is_empty())
                .collect();
            let file = files.get(head[0].split(' ').nth(1).unwrap());
            let (status, body) = file.map_or((404, &[][..]), |bytes| (200, bytes));
            write!(
                client,
                "HTTP/1.1 {status} -\r\nConnection: close\r\nContent-Length: {}\r\n\r\n",
                body.len()
            )
            .unwrap();
            client.write_all(body).unwrap();
        }
    });
    address
}

/// Each project's files, named and listed as it does. runc 9.0.1 is not what its checksum says.
fn releases() -> BTreeMap<String, Vec<u8>> {
    let architecture = std::env::consts::ARCH
        .replace("x86_64", "amd64")
        .replace("aarch64", "arm64");
    let mut files = BTreeMap::new();
    for program in [
        "kubelet",
        "kube-proxy",
        "kubeadm",
        "kube-apiserver",
        "kube-controller-manager",
        "kube-scheduler",
    ] {
        let file = format!("/dl.k8s.io/release/v1.99.0/bin/linux/{architecture}/{program}");
        files.insert(format!("{file}.sha256"), sha256(program.as_bytes()).into());
        files.insert(file, program.into());
    }
    for (version, served) in [("9.0.0", "runc"), ("9.0.1", "tampered")] {
        let listing = format!(
            "-----BEGIN PGP SIGNED MESSAGE-----\n\n{}  runc.other\n{}  runc.{architecture}\n",
            sha256(b""),
            sha256(b"runc")
        );
        files.insert(format!("{RUNC}/v{version}/runc.sha256sum"), listing.into());
        files.insert(
            format!("{RUNC}/v{version}/runc.{architecture}"),
            served.into(),
        );
    }
    let mut archive = tar::Builder::new(flate2::write::GzEncoder::new(
        Vec::new(),
        flate2::Compression::fast(),
    ));
    let mut header = tar::Header::new_gnu();
    header.set_size(10);
    header.set_mode(0o755);
    archive
        .append_data(&mut header, "bin/containerd", &b"containerd"[..])
        .unwrap();
    let (archive, name) = (
        archive.into_inner().unwrap().finish().unwrap(),
        format!("containerd-9.0.0-linux-{architecture}.tar.gz"),
    );
    files.insert(
        format!("{CONTAINERD}/v9.0.0/{name}.sha256sum"),
        format!("{}  {name}\n", sha256(&archive)).into(),
    );
    files.insert(format!("{CONTAINERD}/v9.0.0/{name}"), archive);
    files
}

fn fetch(cache: &Path, mirror: &str, flags: &str) -> Ended {
    let mut command = common::command(cache);
    command
        .arg("fetch")
        .args(flags.split(' '))
        .env("PODMIRE_CACHE", cache)
        .env("NO_PROXY", "127.0.0.1");
    for source in ["RELEASE", "CONDA", "DEBIAN"] {
        command.env(format!("PODMIRE_{source}_MIRROR"), mirror);
    }
    common::ended(&mut command)
}

#[test]
fn a_release_is_fetched_if_it_exists_and_its_checksum_holds() {
    // The cache starts with links to the usual components.
    assert_eq!(common::podmire(Path::new("/"), &["fetch"]).code, 0);
    let (cache, shared) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    common::private_command(shared.path());
    let [layers, usual] =
        [&cache, &shared].map(|folder| folder.path().join("layers").join(std::env::consts::ARCH));
    std::fs::create_dir_all(&layers).unwrap();
    for entry in usual
        .read_dir()
        .unwrap()
        .flatten()
        .filter(|entry| entry.path().join("root").is_dir())
    {
        std::os::unix::fs::symlink(entry.path(), layers.join(entry.file_name())).unwrap();
    }

    let mirror = mirror(releases());
    let ended = fetch(
        cache.path(),
        &mirror,
        "--kubernetes 1.99.0 --engine containerd-9.0.0 --runtime runc-9.0.0",
    );
    assert_eq!(ended.code, 0, "{}", ended.all);
    for (component, program) in [
        ("kubernetes-node-1.99.0", "kubelet"),
        ("kubernetes-server-1.99.0", "kube-scheduler"),
        ("containerd-9.0.0", "containerd"),
        ("runc-9.0.0", "runc"),
    ] {
        let file = layers
            .join(component)
            .join("root/usr/local/bin")
            .join(program);
        assert_eq!(std::fs::read_to_string(&file).unwrap(), program);
        assert_eq!(file.metadata().unwrap().permissions().mode() & 0o111, 0o111);
    }
    for (name, why) in [
        ("runc-9.0.1", "has the SHA-256"),
        ("runc-9.0.2", "cannot get runc-9.0.2: no source has it"),
    ] {
        let ended = fetch(cache.path(), &mirror, &format!("--runtime {name}"));
        assert!(ended.code == 3 && ended.all.contains(why), "{}", ended.all);
        assert!(!layers.join(name).exists() && !layers.join(format!("{name}.part")).exists());
    }
}
