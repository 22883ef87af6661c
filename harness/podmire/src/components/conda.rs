//! Packages from conda-forge.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::sync::OnceLock;

use anyhow::Result;
use rattler_conda_types::{ChannelConfig, Subdir};
use serde::Deserialize;

use super::catalog::Files;
use super::download::{self, Lacking};
use super::unpack;
use crate::settings;

/// The SHA-256 of each file, by its name.
type Hashes = BTreeMap<String, String>;

/// conda's name for this system, such as `linux-64`.
fn platform() -> String {
    Subdir::current().map_or_else(|| "unknown".to_owned(), |subdir| subdir.to_string())
}

/// The default address is that of conda's own client library, so that podmire keeps none.
fn channel() -> String {
    let default = || {
        format!(
            "{}conda-forge",
            ChannelConfig::default_with_root_dir("/".into()).channel_alias
        )
    };
    let channel = settings::get("PODMIRE_CONDA_MIRROR").unwrap_or_else(default);
    format!("{}/{}", channel.trim_end_matches('/'), platform())
}

/// The packages that podmire takes from the channel.
const PACKAGES: [&str; 5] = ["kubernetes-", "cni-plugins-", "coredns-", "runc-", "crun-"];

/// Their hashes from the channel's own index, which is large, and so is read once.
fn indexed() -> Result<&'static Hashes, Lacking> {
    #[derive(Deserialize)]
    struct Record<'a> {
        #[serde(default)]
        sha256: &'a str,
    }
    #[derive(Deserialize)]
    struct Index<'a> {
        #[serde(borrow)]
        packages: HashMap<&'a str, Record<'a>>,
        #[serde(borrow, rename = "packages.conda")]
        newer: HashMap<&'a str, Record<'a>>,
    }
    static READ: OnceLock<Result<Hashes, String>> = OnceLock::new();
    let read = || {
        let json =
            zstd::decode_all(&download::get(&format!("{}/repodata.json.zst", channel()))?[..])?;
        let Index { packages, newer } = serde_json::from_slice(&json)?;
        let ours = packages
            .into_iter()
            .chain(newer)
            .filter(|(file, _)| PACKAGES.iter().any(|name| file.starts_with(name)));
        anyhow::Ok(
            ours.map(|(file, record)| (file.to_owned(), record.sha256.to_owned()))
                .collect(),
        )
    };
    READ.get_or_init(|| read().map_err(|error| format!("{error:#}")))
        .as_ref()
        .map_err(|why| Lacking(why.clone()))
}

/// The versions that the channel has of a package; none, if it cannot be asked.
pub fn versions(package: &str) -> Vec<&'static str> {
    let files = indexed().into_iter().flat_map(Hashes::keys);
    files
        .filter_map(|file| {
            Some(
                file.strip_prefix(package)?
                    .strip_prefix('-')?
                    .split_once('-')?
                    .0,
            )
        })
        .collect()
}

pub fn fetch(package: &str, version: &str, files: Files, root: &Path) -> Result<()> {
    let pins: BTreeMap<String, Hashes> = serde_json::from_str(include_str!("pins.json"))?;
    let prefix = format!("{package}-{version}-");
    let is_it = |(file, _): &(&String, &String)| file.starts_with(&prefix);
    let (file, sha256) = match pins
        .get(&platform())
        .and_then(|pinned| pinned.iter().rfind(is_it))
    {
        Some(pinned) => pinned,
        None => indexed()?.iter().rfind(is_it).ok_or_else(|| {
            Lacking(format!(
                "conda-forge has no {package} {version} for {}",
                platform()
            ))
        })?,
    };
    let bytes = download::verified(&format!("{}/{file}", channel()), sha256)?;
    match file.strip_suffix(".conda") {
        Some(stem) => {
            let mut zip = zip::ZipArchive::new(std::io::Cursor::new(bytes))?;
            let inner = zip.by_name(&format!("pkg-{stem}.tar.zst"))?;
            unpack::tar(zstd::Decoder::new(inner)?, files, root)
        }
        None => unpack::tar(bzip2::read::MultiBzDecoder::new(&bytes[..]), files, root),
    }
}
