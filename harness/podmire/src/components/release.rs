//! A project's own downloads, checked against the checksums that it publishes beside them.

use std::path::Path;

use anyhow::{Context, Result};

use super::catalog::Download;
use super::download::{self, Lacking};
use super::unpack;
use crate::settings;

const BIN: &str = "usr/local/bin";

fn address(file: &str) -> String {
    let mirror = settings::get("PODMIRE_RELEASE_MIRROR");
    mirror.map_or(format!("https://{file}"), |mirror| {
        format!("{}/{file}", mirror.trim_end_matches('/'))
    })
}

/// The hash of a file in what `sha256sum` prints, or the hash that stands alone.
fn listed<'a>(checksums: &'a str, name: &str) -> Option<&'a str> {
    checksums.lines().find_map(|line| {
        let mut words = line.split_whitespace();
        let hash = words.next().filter(|hash| hash.len() == 64)?;
        words
            .next()
            .is_none_or(|file| file.trim_start_matches('*') == name)
            .then_some(hash)
    })
}

pub fn fetch(downloads: &[Download], root: &Path) -> Result<()> {
    for Download {
        file,
        checksums,
        program,
    } in downloads
    {
        let name = file.rsplit('/').next().unwrap_or_default();
        let published = download::get(&address(checksums)).map_err(Lacking::from_error)?;
        let published = String::from_utf8_lossy(&published);
        let sha256 = listed(&published, name)
            .with_context(|| format!("{} has no checksum of {name}", address(checksums)))?;
        let bytes = download::verified(&address(file), sha256)?;
        match name.ends_with(".tar.gz") {
            true => unpack::tar(
                flate2::read::GzDecoder::new(&bytes[..]),
                &[("bin", BIN)],
                root,
            )?,
            false => unpack::write(&root.join(BIN).join(program), &bytes, 0o755)?,
        }
    }
    Ok(())
}
