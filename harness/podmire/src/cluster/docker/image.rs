//! Node images in the user's engine: pulled, or put together from the cache's layers.

use std::collections::BTreeMap;
use std::io::Seek;
use std::path::PathBuf;
use std::process::Command;
use std::sync::{Mutex, PoisonError};

use anyhow::{Result, anyhow};

use crate::components::{self, images};
use crate::{program, settings};

/// The errors of failed pulls, which are not tried again. The lock also has an image made once.
static UNAVAILABLE: Mutex<BTreeMap<String, String>> = Mutex::new(BTreeMap::new());

fn is_present(image: &str) -> bool {
    super::run(&["image", "inspect", "--format", "{{.Id}}", "--", image]).is_ok()
}

/// Pulls an image, unless the engine has it.
pub fn obtain(image: &str) -> Result<()> {
    let mut unavailable = UNAVAILABLE.lock().unwrap_or_else(PoisonError::into_inner);
    if !unavailable.contains_key(image)
        && !is_present(image)
        && let Err(error) = super::run(&["pull", "--quiet", "--", image])
    {
        unavailable.insert(image.to_owned(), format!("{error:#}"));
    }
    unavailable.get(image).map_or(Ok(()), |why| {
        Err(anyhow!(
            "Docker does not have the image {image} and cannot pull it; `docker load` it, or name another with --node-image ({why})"
        ))
    })
}

/// The image of these layers, topmost first, with these Dockerfile instructions. It is made if
/// the engine does not have it.
pub fn assemble(name: &str, layers: &[PathBuf], instructions: &[&str]) -> Result<String> {
    let entries = layers.iter().map(|layer| layer.parent()?.file_name());
    let recipe = format!("{:?}{instructions:?}", entries.collect::<Vec<_>>());
    let image = format!("{name}-{:.12}", components::sha256(recipe.as_bytes()));
    let _turn = UNAVAILABLE.lock();
    if is_present(&image) {
        return Ok(image);
    }
    eprintln!("making the image {image}");
    // Not a pipe: if podmire were killed, Docker could take what had come for the whole archive.
    let mut archive = tempfile::tempfile_in(settings::cache()?)?;
    images::flatten(layers, |_| true, &mut archive)?;
    archive.rewind()?;
    let ended = Command::new("docker")
        .arg("import")
        .args(instructions.iter().flat_map(|line| ["--change", line]))
        .args(["-", &image])
        .stdin(archive)
        .output()?;
    program::checked("docker import", ended)?;
    Ok(image)
}
