//! Getting images into the engine.

use std::sync::OnceLock;

use anyhow::{Result, ensure};

use crate::engine;
use crate::{paths, process};
use podmire_protocol::spec::NodeSpec;

static READY: OnceLock<()> = OnceLock::new();

pub fn are_ready() -> bool {
    READY.get().is_some()
}

pub fn wait() {
    READY.wait();
}

/// Loads the built-in images once the engine is up.
pub fn provide(node: &NodeSpec) -> Result<()> {
    engine::await_engine(node)?;
    load_built_in(node)?;
    READY.get_or_init(|| ());
    Ok(())
}

fn load_built_in(node: &NodeSpec) -> Result<()> {
    let images = [paths::PAUSE_IMAGE, paths::BUSYBOX_IMAGE];
    if node.import.is_empty() {
        // Such an engine is configured to find these names in the node's registry.
        return images
            .iter()
            .try_for_each(|image| engine::pull_image(node, image));
    }
    import(node, &std::fs::read(paths::IMAGE_ARCHIVE)?)?;
    images
        .iter()
        .try_for_each(|image| engine::await_image(node, image))
}

pub fn import(node: &NodeSpec, archive: &[u8]) -> Result<()> {
    ensure!(
        !node.import.is_empty(),
        "this engine cannot load image archives"
    );
    process::run(&node.import, archive).map(drop)
}
